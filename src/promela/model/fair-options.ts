// Finds the options that `weak P@label` and `strong P@label` name.

import type { Diagnostics } from "./diagnostics.js";
import type { Flow, FlowNode, Label } from "./flow.js";
import type { FairOption, Location, Statement } from "./model.js";
import type { ProctypeEntry } from "./remotes.js";

/** Where a process can be between two steps, unless an `atomic` blocks. */
function isOfferedBetweenSteps(locations: readonly Location[], statements: readonly Statement[]): boolean {
  const resting = [
    0,
    ...locations.flatMap(({ transitions }) => transitions.flatMap((step) => (step.keepsControl ? [] : step.target))),
  ];
  return resting.some((index) => locations[index].transitions.some(({ statement }) => statements.includes(statement)));
}

/** `firstSteps` gives the statements with which a process at a node can go on, if it can get to them. */
export function fairOptionsOf(
  { fairLabels }: ProctypeEntry,
  { labels }: Flow,
  locations: readonly Location[],
  firstSteps: (node: FlowNode) => Statement[],
  diagnostics: Diagnostics,
): FairOption[] {
  // A label that opens a `d_step` names the whole of it.
  const stepsOf = ({ node, blocks }: Label): Statement[] => {
    const outside = [node, ...blocks].find(({ dStep }) => !dStep);
    return outside ? firstSteps(outside) : [];
  };
  return fairLabels.flatMap(({ label, option }) => {
    const places = (labels.get(label.text) ?? []).map(stepsOf).filter((statements) => statements.length > 0);
    if (places.length === 0) {
      const hint = "put the label just after the `::` of an option, outside any `d_step` and not in dead code";
      diagnostics.warn("label-never-reached", label.span, `no step starts at \`${label.text}\`, so this has no effect`, hint);
    } else if (!option.strong && !places.some((statements) => isOfferedBetweenSteps(locations, statements))) {
      const message = `\`${label.text}\` lies inside an \`atomic\`, so it is not ready all the time, and weak fairness owes it nothing`;
      diagnostics.warn("weak-option-in-atomic", label.span, message, "write `strong`");
    }
    return places.map((statements) => ({ ...option, statements }));
  });
}
