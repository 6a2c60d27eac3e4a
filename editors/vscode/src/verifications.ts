// The verifications that have ended. One counts only while its files and settings are as it found them.
import { isDeepStrictEqual } from "node:util";
import { dirname, isAbsolute } from "pathe";
import { Disposable, EventEmitter, RelativePattern, Uri, workspace } from "vscode";
import { cleaned, filesWith } from "./files.js";
import type { Outcome, Request } from "./protocol.js";
import { currentSettings, unsavedTexts } from "./workspace.js";

export interface Verification extends Outcome, Pick<Request, "model" | "settings"> {
  readonly html?: string;
}

export class Verifications {
  /** Those that count. Of one model, no two have a result for the same check. */
  current: readonly Verification[] = [];
  private all: readonly Verification[] = [];
  private watchers = Disposable.from();
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly listeners = [
    workspace.onDidChangeTextDocument,
    workspace.onDidCloseTextDocument,
    workspace.onDidChangeConfiguration,
  ].map((event) => event(() => this.review()));

  /** It replaces its model's results for the same checks, and those that no longer count. */
  add(added: Verification): void {
    const names = new Set(added.results.map(({ name }) => name));
    const kept = this.all.flatMap((earlier) => {
      if (earlier.model !== added.model) return earlier;
      const results = earlier.results.filter(({ name }) => !names.has(name));
      const isAlike =
        isDeepStrictEqual(earlier.inputs, added.inputs) &&
        isDeepStrictEqual(meaningOf(earlier.settings), meaningOf(added.settings));
      return isAlike && results.length > 0 ? { ...earlier, results } : [];
    });
    this.replace([...kept, added]);
  }

  forget(model: string): void {
    this.replace(this.all.filter((each) => each.model !== model));
  }

  private replace(all: readonly Verification[]): void {
    this.all = all;
    this.watchers.dispose();
    const folders = new Set(all.flatMap(({ inputs }) => [...inputs.keys()].filter(isAbsolute).map(dirname)));
    const watchers = [...folders].map((folder) => workspace.createFileSystemWatcher(new RelativePattern(Uri.file(folder), "*")));
    for (const { onDidCreate, onDidChange, onDidDelete } of watchers)
      for (const event of [onDidCreate, onDidChange, onDidDelete]) event(() => this.review());
    this.watchers = Disposable.from(...watchers);
    this.review();
  }

  private review(): void {
    const current = this.all.length === 0 ? [] : this.all.filter(countsNow());
    if (current.length === this.current.length && current.every((each, index) => each === this.current[index])) return;
    this.current = current;
    this.changed.fire();
  }

  dispose(): void {
    Disposable.from(this.watchers, this.changed, ...this.listeners).dispose();
  }
}

/** The settings that a verdict depends on. */
function meaningOf({ defines, includePaths, fairness }: Request["settings"]): unknown {
  return [defines, includePaths, fairness];
}

function countsNow(): (verification: Verification) => boolean {
  const [files, meaning] = [filesWith(unsavedTexts()), meaningOf(currentSettings())];
  return ({ inputs, settings }) =>
    isDeepStrictEqual(meaningOf(settings), meaning) && [...inputs].every(([path, text]) => cleaned(files.read(path)) === text);
}
