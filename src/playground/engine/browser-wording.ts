// The engine's messages name the command line's flags. These name the playground's controls instead.
import { COMMAND_LINE } from "../../promela/syntax/preprocessor/preprocessor.js";
import type { Page, PageCheck } from "../../report/page/data.js";
import type { Diagnostic } from "../../text/diagnostic.js";
import type { Problem } from "./protocol.js";

const FIELDS: ReadonlyMap<string, Problem["field"]> = new Map([
  ["--ltl", "formula"],
  ["--ctl", "formula"],
  ["--values", "values"],
  ["--where", "where"],
  [COMMAND_LINE, "macros"],
]);

type Rewordings = readonly (readonly [RegExp, string])[];

const ADVICE: Rewordings = [
  [/give it with `--ctl`/, "choose CTL beside the formula"],
  [/that `-D` gave/, "that Macros gave"],
  [/\badd --fair\b/, "choose weak fairness"],
  [/\bRaise --max-depth\b/, "Raise Depth"],
  [/run with `-D(.*?)`/, "put `$1` in Macros"],
  [/`-I` adds a folder/, "to add the file to this model, use Open or drop it on the page"],
];

/** The engine reads a formula inside a block, which the user does not see. */
const WITHOUT_BLOCK: Rewordings = [
  [/after `\{`/, "at the start of a formula"],
  [/the usual form is `[lc]tl \w+ \{ (.*) \}`/, "write only the formula, such as `$1`"],
];

const QUOTES_HINT = "a macro with spaces needs quotes, as in `'OK=x < 2'`";
const ANY_FLAG = /[ (]--[a-z]/;
const TOO_LARGE = "Download the model and run tspin -a on it, which can use every core and more memory.";

function reworded(text: string, rewordings = ADVICE): string {
  return rewordings.reduce((sofar, [flag, control]) => sofar.replace(flag, control), text);
}

function shownPath(path: string): string {
  return FIELDS.get(path) ?? path;
}

/** The field that holds the text, if it is in no file. */
export function fieldOf({ span }: Diagnostic): Problem["field"] {
  return FIELDS.get(span.file.path);
}

export function diagnosticForBrowser(diagnostic: Diagnostic): Diagnostic {
  const { span, message, hint } = diagnostic;
  const field = fieldOf(diagnostic);
  const fieldHint = field === "macros" && diagnostic.code !== "unused-define" ? QUOTES_HINT : undefined;
  const rewordings = field && field !== "macros" ? [...ADVICE, ...WITHOUT_BLOCK] : ADVICE;
  return {
    ...diagnostic,
    message: reworded(message, rewordings),
    span: field ? { ...span, file: { ...span.file, path: field } } : span,
    hint: hint === undefined ? fieldHint : reworded(hint, rewordings),
  };
}

function checkForBrowser(check: PageCheck): PageCheck {
  const notes = check.notes
    .map((note) => reworded(note))
    .map((note) => (check.result === "incomplete" && ANY_FLAG.test(note) ? TOO_LARGE : note));
  const runs = check.runs.map((run) => ({
    ...run,
    places: run.places.map((place) => ({ ...place, file: shownPath(place.file) })),
  }));
  return { ...check, notes, runs };
}

export function pageForBrowser(page: Page): Page {
  const files = page.files.map((file) => ({ ...file, path: shownPath(file.path) }));
  return { ...page, files, checks: page.checks.map(checkForBrowser) };
}
