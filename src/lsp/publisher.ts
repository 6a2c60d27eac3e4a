// Keeps the editor's diagnostics up to date.
import { type Connection, type Diagnostic, DiagnosticSeverity, Range } from "vscode-languageserver";
import type { Analysis } from "./analysis.js";
import { diagnosticsOf, type PlacedDiagnostic } from "./diagnostics.js";
import type { Workspace } from "./workspace.js";

/** Lets a burst of keystrokes share one check. */
const PAUSE_MILLISECONDS = 100;

export class Publisher {
  private timer?: ReturnType<typeof setTimeout>;
  /** The URIs at which the editor shows something, or has a buffer. */
  private published: readonly string[] = [];

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
  ) {}

  schedule(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), PAUSE_MILLISECONDS);
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  /** Does any scheduled check now. */
  flush(): void {
    if (this.timer === undefined) return;
    this.cancel();
    const { files } = this.workspace;
    // Models that share a file find the same things in it, so diagnostics are deduplicated by their text.
    const byUri = new Map(files.openPaths().map((path) => [files.uriOf(path), new Map<string, Diagnostic>()]));
    for (const { path, diagnostic } of this.check()) {
      const uri = files.uriOf(path);
      byUri.set(uri, (byUri.get(uri) ?? new Map()).set(JSON.stringify(diagnostic), diagnostic));
    }
    for (const uri of new Set([...this.published, ...byUri.keys()])) {
      const version = files.bufferOf(files.pathOf(uri))?.version;
      // Sending fails only once the editor has gone, and then the end of input stops the server.
      this.connection.sendDiagnostics({ uri, version, diagnostics: [...(byUri.get(uri)?.values() ?? [])] }).catch(() => {});
    }
    this.published = [...byUri.keys()];
  }

  private check(): PlacedDiagnostic[] {
    const { workspace } = this;
    const checked = new Set<Analysis>();
    const found = workspace.files.openPaths().flatMap((path): PlacedDiagnostic[] => {
      try {
        const models = workspace.modelsOf(path).filter((model) => !checked.has(model));
        for (const model of models) checked.add(model);
        return models.flatMap((model) => diagnosticsOf(model, workspace.files));
      } catch (error) {
        // An internal error in one buffer must not suppress the diagnostics of the others.
        const message = `internal error, please report it: ${error}`;
        return [
          { path, diagnostic: { range: Range.create(0, 0, 0, 0), severity: DiagnosticSeverity.Error, source: "tspin", message } },
        ];
      }
    });
    workspace.keepOnly(checked);
    return found;
  }
}
