// Finds the models that a file is part of, since an included file makes sense only within them.
import { basename, dirname, isAbsolute, join } from "pathe";
import { Analysis, type Settings } from "./analysis.js";
import type { Files } from "./files.js";

const PROMELA_FILE = /\.(pml|prom|promela|prm|pr|pm|spin|h|inc|ltl)$/i;
const INCLUDE_LINE = /^\uFEFF?[ \t]*#[ \t]*include\b.*/gm;
/** These keep a huge folder, or a header that everything includes, from slowing each keystroke. */
const MOST_ENTRIES = 5_000;
const MOST_INCLUDERS = 100;
const TOKENS_PER_KEYSTROKE = 30_000;

interface Includer {
  readonly path: string;
  /** Its `#include` lines. */
  readonly lines: string;
}

function includeLines(text = ""): string {
  return text.match(INCLUDE_LINE)?.join("\n") ?? "";
}

export class Workspace {
  private readonly analyses = new Map<string, Analysis>();
  /** For each folder that was searched, the `#include` lines of its files. */
  private readonly scans = new Map<string, ReadonlyMap<string, string>>();
  folders: readonly string[] = [];

  constructor(
    readonly files: Files,
    private readonly settings: Settings,
  ) {}

  /** Call it when files may have been created or deleted. */
  forgetDisk(): void {
    this.scans.clear();
  }

  /** Frees every analysis but these. */
  keepOnly(models: ReadonlySet<Analysis>): void {
    for (const [path, analysis] of this.analyses) if (!models.has(analysis)) this.analyses.delete(path);
  }

  /**
   * The outermost files that include it; and itself, if nothing does or if it is also a whole model.
   * Looks no further for includers once those found hold `mostTokens`.
   */
  modelsOf(path: string, mostTokens = TOKENS_PER_KEYSTROKE): Analysis[] {
    let outermost: Analysis[] = [];
    for (const candidate of this.possibleIncluders(path)) {
      if (outermost.reduce((sum, { preprocessed }) => sum + preprocessed.tokens.length, 0) >= mostTokens) break;
      if (outermost.some((model) => this.includes(model, candidate))) continue;
      const includer = this.analyse(candidate);
      if (this.includes(includer, path))
        outermost = [...outermost.filter((model) => !this.includes(includer, model.path)), includer];
    }
    const own = this.analyse(path);
    return outermost.length > 0 && own.findings.errors.length > 0 ? outermost : [own, ...outermost];
  }

  private includes({ preprocessed }: Analysis, path: string): boolean {
    return [...preprocessed.files.keys()].some((included) => this.files.isSame(included, path));
  }

  private analyse(path: string): Analysis {
    const known = this.analyses.get(path);
    const analysis = known?.isCurrent() ? known : new Analysis(path, this.settings, (wanted) => this.files.read(wanted));
    this.analyses.set(path, analysis);
    return analysis;
  }

  /** Matches file names only, which is cheap, so callers must confirm. Outermost files come first, and among them open ones. */
  private possibleIncluders(path: string): string[] {
    const { files } = this;
    const candidates = new Map<string, Includer>();
    for (const open of files.openPaths())
      candidates.set(files.identify(open), { path: open, lines: includeLines(files.read(open)) });
    const folder = dirname(path);
    const nearby = isAbsolute(path) ? [this.scan(folder, false), this.scan(dirname(folder), false)] : [];
    for (const scan of [...nearby, ...this.folders.map((root) => this.scan(root, true))]) {
      for (const [saved, lines] of scan) {
        if (!candidates.has(files.identify(saved))) candidates.set(files.identify(saved), { path: saved, lines });
      }
    }
    candidates.delete(files.identify(path));
    const found: Includer[] = [{ path, lines: "" }];
    for (const included of found) {
      const name = basename(included.path);
      for (const [identity, candidate] of candidates) {
        if (found.length > MOST_INCLUDERS || !mentions(candidate.lines, name)) continue;
        found.push(candidate);
        candidates.delete(identity);
      }
    }
    const rank = (includer: string): number =>
      (found.some(({ lines }) => mentions(lines, basename(includer))) ? 2 : 0) + (files.bufferOf(includer) ? 0 : 1);
    const ranked = found.slice(1).map((includer) => ({ path: includer.path, rank: rank(includer.path) }));
    return ranked.sort((first, second) => first.rank - second.rank).map((includer) => includer.path);
  }

  private scan(root: string, descends: boolean): ReadonlyMap<string, string> {
    const key = `${descends} ${root}`;
    const known = this.scans.get(key);
    if (known) return known;
    const { disk } = this.files;
    const scan = new Map<string, string>();
    const folders = [root];
    let entriesLeft = MOST_ENTRIES;
    for (const folder of folders) {
      if (entriesLeft === 0) break;
      for (const { name, isFolder } of disk.list(folder).slice(0, entriesLeft)) {
        entriesLeft--;
        const path = join(folder, name);
        if (isFolder && descends && !name.startsWith(".") && name !== "node_modules") folders.push(path);
        const lines = !isFolder && PROMELA_FILE.test(name) && includeLines(disk.read(path));
        if (lines) scan.set(path, lines);
      }
    }
    this.scans.set(key, scan);
    return scan;
  }
}

function mentions(lines: string, fileName: string): boolean {
  return [...'"</\\'].some((before) => lines.includes(before + fileName));
}
