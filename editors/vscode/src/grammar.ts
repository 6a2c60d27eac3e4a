// The TextMate grammar, made from the parser's own words when the extension is packed.
import { CTL_PREFIXES, KEYWORD_IN_PLACE } from "../../../src/promela/syntax/ctl-words.js";
import { KEYWORDS, TYPES } from "../../../src/promela/syntax/tokens.js";
import { ALSO_KEYWORDS } from "../../../src/viewer/highlight.js";

function anyOf(words: Iterable<string>): string {
  return `\\b(?:${[...words].join("|")})\\b`;
}

/** At one place, an earlier pattern wins. */
export const GRAMMAR = {
  scopeName: "source.promela",
  patterns: [
    { name: "comment.block.promela", begin: "/\\*", end: "\\*/" },
    { name: "comment.line.double-slash.promela", match: "//.*" },
    { name: "string.quoted.double.promela", match: '"(?:[^"\\\\]|\\\\.)*"?' },
    { name: "string.quoted.single.promela", match: "'(?:[^'\\\\]|\\\\.)'" },
    { name: "keyword.control.directive.promela", match: "^\\s*#\\s*[a-z]+" },
    { name: "constant.numeric.promela", match: "\\b\\d+\\b" },
    { name: "constant.language.promela", match: anyOf(["true", "false"]) },
    { name: "storage.type.promela", match: anyOf(TYPES) },
    { name: "keyword.other.temporal.promela", match: `\\[\\]|<>|${anyOf(CTL_PREFIXES)}` },
    { name: "keyword.control.promela", match: `::|${KEYWORD_IN_PLACE}|${anyOf([...KEYWORDS, ...ALSO_KEYWORDS])}` },
  ],
};
