// The words that Promela itself does not reserve. Each is special only where a name could not stand.
import type { Tick } from "../../text/checkpoint.js";
import { CLOSER_OF, OPENER_OF } from "./brackets.js";
import { ENDS_OPERAND, type Token, withKind, words } from "./tokens.js";

const BLOCK_WORDS = words("ctl fairness");
const PRECEDES_UNIT = words(`${[...ENDS_OPERAND].join(" ")} ; -> }`);
export const BINDERS = words("forall exists");
const STRENGTHS = words("weak strong");
const UNTIL_WORDS = words("U until");

/** The kinds of the keywords whose blocks hold a formula. */
export const FORMULA_BLOCKS = words("ltl ctl fairness values where");
export const FORMULA_KEYWORDS = words("ltl ctl fairness");
/** For highlighting: the words that are keywords only before what they apply to. */
export const KEYWORD_IN_PLACE = String.raw`\b(?:(?:forall|exists)(?=\s*\(\s*\w+\s*:)|(?:weak|strong)(?=\s+\w+\s*[@\[]))`;
export const CTL_PREFIXES = words("AX EX AF EF AG EG");

function depthChange({ kind }: Token): number {
  return Number(CLOSER_OF.has(kind)) - Number(OPENER_OF.has(kind));
}

/** The `U` of `A[p U q]`. Without one, these are the brackets of an array. */
function untilWithin(tokens: readonly Token[], opener: number, tick: Tick): number | undefined {
  for (let index = opener + 1, depth = 0; depth >= 0; index++) {
    tick();
    if (depth === 0 && UNTIL_WORDS.has(tokens[index].text) && ENDS_OPERAND.has(tokens[index - 1].kind)) return index;
    depth += depthChange(tokens[index]);
  }
  return undefined;
}

/** Whether `P@` or `P[` starts here. */
function namesProcess(tokens: readonly Token[], index: number): boolean {
  return ["name", "init"].includes(tokens[index]?.kind) && ["@", "["].includes(tokens[index + 1]?.kind);
}

/** Gives `ctl`, `fairness`, `weak`, `strong`, `forall`, `exists` and the parts of `A[p U q]` their kinds. The brackets of `written` must pair up. */
export function markCtlWords(written: readonly Token[], typedefs: { has(name: string): boolean }, tick: Tick): Token[] {
  const tokens = [...written];
  const opensBlock = (index: number): boolean => {
    const previous: Token | undefined = tokens[index - 1];
    const brace = tokens[index + (tokens[index + 1]?.kind === "name" ? 2 : 1)];
    return brace?.kind === "{" && (!previous || (PRECEDES_UNIT.has(previous.kind) && !typedefs.has(previous.text)));
  };
  let block: string | undefined;
  for (let index = 0, depth = 0; index < tokens.length; depth += depthChange(tokens[index++])) {
    tick();
    const { kind, text } = tokens[index];
    if (depth === 0 && kind === "name" && BLOCK_WORDS.has(text) && opensBlock(index))
      tokens[index] = withKind(tokens[index], text);
    if (FORMULA_BLOCKS.has(tokens[index].kind)) block = tokens[index].kind;
    else if (depth === 1 && kind === "}") block = undefined;
    if (block === "fairness" && STRENGTHS.has(text) && namesProcess(tokens, index + 1)) {
      tokens[index] = withKind(tokens[index], "strength");
      tokens[index + 1] = withKind(tokens[index + 1], "name");
    }
    if (block && BINDERS.has(text) && ["(", "name", ":"].every((wanted, offset) => tokens[index + 1 + offset]?.kind === wanted)) {
      tokens[index] = withKind(tokens[index], "binder");
      tokens[index + 3] = withKind(tokens[index + 3], "binderColon");
    }
    const mayQuantify = block === "ctl" && (text === "A" || text === "E") && tokens[index + 1]?.kind === "[";
    const until = mayQuantify ? untilWithin(tokens, index + 1, tick) : undefined;
    if (until === undefined) continue;
    tokens[index] = withKind(tokens[index], "quantifier");
    tokens[until] = withKind(tokens[until], "pathUntil");
  }
  return tokens;
}
