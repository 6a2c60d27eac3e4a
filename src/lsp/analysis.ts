// Everything known about one model, worked out when first asked for.
import { buildModel } from "../promela/model/build.js";
import { parseProgram, type ReadOptions } from "../promela/syntax/parse.js";
import { attempt, type Diagnostic, ModelError } from "../text/diagnostic.js";
import { indexNames } from "./index-names.js";
import { type Preprocessed, preprocess } from "./preprocess.js";
import type { SymbolTable } from "./symbols.js";

export type Settings = Pick<ReadOptions, "defines" | "includePaths" | "realPath">;

/** What `tspin -a` would say before it searched. */
export interface Findings {
  readonly errors: readonly Diagnostic[];
  readonly warnings: readonly Diagnostic[];
}

export class Analysis {
  readonly preprocessed: Preprocessed;
  /** Each file that was asked for, found or not. */
  private readonly inputs = new Map<string, string | undefined>();
  private readonly options: ReadOptions;
  private knownFindings?: Findings;
  private knownSymbols?: SymbolTable;

  constructor(
    readonly path: string,
    settings: Settings,
    private readonly read: (path: string) => string | undefined,
  ) {
    const readFile = (wanted: string): string | undefined => {
      if (!this.inputs.has(wanted)) this.inputs.set(wanted, read(wanted));
      return this.inputs.get(wanted);
    };
    this.options = { ...settings, path, text: readFile(path) ?? "", readFile };
    this.preprocessed = preprocess(this.options);
  }

  isCurrent(): boolean {
    return [...this.inputs].every(([path, text]) => this.read(path) === text);
  }

  get findings(): Findings {
    if (!this.knownFindings) {
      const model = attempt(() => buildModel(parseProgram(this.options)));
      this.knownFindings =
        model instanceof ModelError ? { errors: model.diagnostics, warnings: [] } : { errors: [], warnings: model.warnings };
    }
    return this.knownFindings;
  }

  get symbols(): SymbolTable {
    this.knownSymbols ??= indexNames(this.preprocessed);
    return this.knownSymbols;
  }
}
