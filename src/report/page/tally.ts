// The order and the count of verdicts, wherever several are shown together.
import { grouped } from "../../promela/interpreter/wording.js";
import type { PageCheck } from "./data.js";

type Judged = Pick<PageCheck, "result">;

const WORST_FIRST: readonly PageCheck["result"][] = ["violated", "incomplete", "not-found", "holds", "simulated"];

/** Checks with the same verdict keep their order. */
export function worstFirst<Check extends Judged>(checks: readonly Check[]): Check[] {
  return WORST_FIRST.flatMap((verdict) => checks.filter(({ result }) => result === verdict));
}

/** Such as `2 violated` and `5 hold`, worst first. */
export function tally(checks: readonly Judged[]): (Judged & { readonly text: string })[] {
  return WORST_FIRST.flatMap((result) => {
    const count = checks.filter((check) => check.result === result).length;
    return count === 0 ? [] : { result, text: `${grouped(count)} ${result === "holds" && count > 1 ? "hold" : result}` };
  });
}
