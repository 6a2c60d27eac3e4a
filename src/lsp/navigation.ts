// Answers questions about the name under the cursor, over every model that its file is part of.
import { type Location, Range, type TextDocumentPositionParams } from "vscode-languageserver";
import { COMMAND_LINE } from "../promela/syntax/preprocessor/preprocessor.js";
import { placeKey, type Span } from "../text/source.js";
import type { Analysis } from "./analysis.js";
import type { Definition } from "./symbols.js";
import type { Workspace } from "./workspace.js";

/** A name and what it means. */
export interface Target {
  readonly span: Span;
  readonly meanings: readonly Definition[];
}

/** The user waits for a search for references, so it may read more models than the check after a keystroke. */
const TOKENS_PER_SEARCH = 1_000_000;

function distinct<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

export class Navigation {
  constructor(private readonly workspace: Workspace) {}

  targetAt(cursor: TextDocumentPositionParams): Target | undefined {
    const touched = this.modelsAt(cursor).flatMap((model) => {
      const touches = this.cursorTest(model, cursor);
      return model.symbols.find(({ span }) => touches(span));
    });
    // A name made by `##` lies on the whole call of its macro, and must not hide the names within that.
    const [narrowest] = touched
      .map(({ span }) => span)
      .sort((first, second) => first.end - first.start - (second.end - second.start));
    if (!narrowest) return undefined;
    const meanings = touched.flatMap(({ span, meanings }) =>
      span.start === narrowest.start && span.end === narrowest.end ? [...meanings] : [],
    );
    return { span: narrowest, meanings: distinct(meanings, (meaning) => this.identify(meaning)) };
  }

  definitions(cursor: TextDocumentPositionParams): Location[] {
    const { files } = this.workspace;
    const target = this.targetAt(cursor);
    if (target) return this.locate(this.inFiles(target.meanings).map(({ name }) => name.span));
    const included = this.modelsAt(cursor).flatMap((model) => {
      const touches = this.cursorTest(model, cursor);
      return model.preprocessed.includes.filter(({ directive }) => touches(directive)).map(({ file }) => files.uriOf(file.path));
    });
    return [...new Set(included)].map((uri) => ({ uri, range: Range.create(0, 0, 0, 0) }));
  }

  references(cursor: TextDocumentPositionParams, withDeclaration: boolean): Location[] {
    const meanings = this.targetAt(cursor)?.meanings ?? [];
    const wanted = new Set(meanings.map((meaning) => this.identify(meaning)));
    // What a header declares is also used by the other models that include it.
    const homes = new Set(this.inFiles(meanings).map(({ name }) => name.span.file.path));
    const models = new Set([
      ...this.modelsAt(cursor),
      ...[...homes].flatMap((path) => this.workspace.modelsOf(path, TOKENS_PER_SEARCH)),
    ]);
    const isUse = (span: Span, meaning: Definition): boolean =>
      wanted.has(this.identify(meaning)) && (withDeclaration || placeKey(meaning.name.span) !== placeKey(span));
    const uses = [...models].flatMap(({ symbols, preprocessed: { files } }) =>
      symbols.find(({ span, meanings }) => files.has(span.file.path) && [...meanings].some((meaning) => isUse(span, meaning))),
    );
    return this.locate(uses.map(({ span }) => span));
  }

  private modelsAt({ textDocument }: TextDocumentPositionParams): Analysis[] {
    return this.workspace.modelsOf(this.workspace.files.pathOf(textDocument.uri));
  }

  /** A cursor just after a name still touches it. */
  private cursorTest(model: Analysis, { textDocument, position }: TextDocumentPositionParams): (span: Span) => boolean {
    const { files } = this.workspace;
    const path = files.pathOf(textDocument.uri);
    const spellings = [...model.preprocessed.files.values()].filter((file) => files.isSame(file.path, path));
    const offsets = new Map(spellings.map((file) => [file.path, files.offsetOf(file, position)]));
    return ({ file, start, end }) => {
      const offset = offsets.get(file.path);
      return offset !== undefined && start <= offset && offset <= end;
    };
  }

  /** A key that is equal for one definition in all the models that include its file. */
  private identify({ name: { text, span } }: Definition): string {
    return `${text} ${span.start} ${this.workspace.files.identify(span.file.path)}`;
  }

  /** A macro from `-D` has no file to go to. */
  private inFiles(meanings: readonly Definition[]): Definition[] {
    return meanings.filter(({ name }) => name.span.file.path !== COMMAND_LINE);
  }

  private locate(spans: readonly Span[]): Location[] {
    const ordered = spans.toSorted(
      (first, second) => first.file.path.localeCompare(second.file.path) || first.start - second.start,
    );
    const locations = ordered.map((span) => this.workspace.files.locationOf(span));
    return distinct(locations, JSON.stringify);
  }
}
