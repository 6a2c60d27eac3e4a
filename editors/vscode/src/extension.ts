// Connects the editor's commands to the verifier, and its results to the lenses, the problems and the panel.
import { basename } from "pathe";
import {
  commands,
  Diagnostic,
  DiagnosticSeverity,
  Disposable,
  EventEmitter,
  type ExtensionContext,
  languages,
  ProgressLocation,
  Range,
  Uri,
  window,
  workspace,
} from "vscode";
import { Client, PROMELA } from "./client.js";
import { runVerifier } from "./job.js";
import { lensesOf } from "./lenses.js";
import { Panel } from "./panel.js";
import type { Problem, Target } from "./protocol.js";
import { Verifications } from "./verifications.js";
import { currentSettings, unsavedTexts } from "./workspace.js";

function entryOf({ uri, diagnostic: { range, message, severity, code, source } }: Problem): [Uri, Diagnostic[]] {
  const { start, end } = range;
  const level = severity === 1 ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning;
  const diagnostic = new Diagnostic(new Range(start.line, start.character, end.line, end.character), String(message), level);
  return [Uri.parse(uri), [Object.assign(diagnostic, { code, source })]];
}

/** A notification would turn `[text](command:name)` in a model's text into a link. */
function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

class Extension {
  readonly client = new Client();
  private readonly verifications = new Verifications();
  private readonly panel = new Panel();
  private readonly problems = languages.createDiagnosticCollection("tspin verdicts");
  private readonly lensesChanged = new EventEmitter<void>();
  private running?: Target;
  private cancellation = new AbortController();
  private queue = Promise.resolve();

  start(): Disposable {
    this.client.applySettings();
    return Disposable.from(
      this.verifications,
      this.panel,
      this.problems,
      this.lensesChanged,
      new Disposable(() => this.cancellation.abort()),
      this.verifications.onDidChange(() => this.refresh()),
      workspace.onDidChangeConfiguration((change) => {
        if (!change.affectsConfiguration("tspin")) return;
        this.client.applySettings();
        this.lensesChanged.fire();
      }),
      languages.registerCodeLensProvider(PROMELA, {
        onDidChangeCodeLenses: this.lensesChanged.event,
        provideCodeLenses: async (document) => {
          const models = await this.client.modelsOf(document.uri);
          return lensesOf(document, { models, verifications: this.verifications.current, running: this.running });
        },
      }),
      commands.registerCommand("tspin.verify", (uri?: unknown) => this.verifyFile(uri instanceof Uri ? uri : undefined)),
      commands.registerCommand("tspin.verifyTarget", (target: Target) => this.verify(target)),
      commands.registerCommand("tspin.cancel", () => this.cancellation.abort()),
      commands.registerCommand("tspin.show", (model: string, check: string) => this.show(model, check)),
    );
  }

  private refresh(): void {
    const { current } = this.verifications;
    const problems = current.flatMap(({ results, warnings }) => [...results.flatMap((result) => result.problems), ...warnings]);
    this.problems.clear();
    this.problems.set([...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()].map(entryOf));
    this.panel.compare(current);
    this.lensesChanged.fire();
    commands.executeCommand("setContext", "tspin.verifying", this.running !== undefined);
  }

  private show(model: string, check: string): void {
    const { current } = this.verifications;
    const verification = current.find((each) => each.model === model && each.results.some(({ name }) => name === check));
    if (!verification?.html) commands.executeCommand("workbench.actions.view.problems");
    this.panel.show(verification, check);
    this.panel.compare(current);
  }

  /** An included file is verified as part of a model that includes it. */
  private async verifyFile(uri = window.activeTextEditor?.document.uri): Promise<void> {
    if (!uri) return;
    const [model] = await this.client.modelsOf(uri);
    await this.verify({ model: Uri.parse(model.uri).toString() });
  }

  /** A search may take most of the memory, so it cancels any other and waits for that to end. */
  private verify(target: Target): Promise<void> {
    this.cancellation.abort();
    const cancellation = new AbortController();
    this.cancellation = cancellation;
    const run = async (): Promise<void> => {
      if (cancellation.signal.aborted) return;
      this.running = target;
      this.refresh();
      await this.run(target, cancellation).finally(() => {
        this.running = undefined;
        this.refresh();
      });
    };
    this.queue = this.queue.then(run, run);
    return this.queue;
  }

  private async run(target: Target, cancellation: AbortController): Promise<void> {
    const { model } = target;
    const name = basename(Uri.parse(model).path);
    const settings = currentSettings();
    const { outcome, html, error } = await window.withProgress(
      { location: ProgressLocation.Notification, title: withoutLinks(`Verifying ${name}`), cancellable: true },
      (progress, token) => {
        token.onCancellationRequested(() => cancellation.abort());
        const request = { ...target, settings, unsaved: unsavedTexts() };
        return runVerifier(request, cancellation.signal, (message) => progress.report({ message }));
      },
    );
    const verification = outcome && { ...outcome, model, settings, html };
    if (verification) this.verifications.add(verification);
    else this.verifications.forget(model);
    this.panel.show(verification);
    if (error) window.showErrorMessage(withoutLinks(error));
  }
}

let extension: Extension | undefined;

export function activate({ subscriptions }: ExtensionContext): void {
  extension = new Extension();
  subscriptions.push(extension.start());
}

export function deactivate(): Promise<void> | undefined {
  return extension?.client.dispose();
}
