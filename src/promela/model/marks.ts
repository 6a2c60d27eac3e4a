// Where `end`, `accept` and `progress` labels take effect, when that is not where they stand.
import type { Diagnostics } from "./diagnostics.js";
import { type Flow, type FlowNode, markOf } from "./flow.js";
import type { JumpResolver } from "./jumps.js";

const ON_LOOP = {
  effect: "opens a block or an option, so it marks the points after this loop's guards, but not the first arrival",
  hint: "put a `skip` before the label",
};
const ON_GUARD = {
  effect: "is on a guard, so it marks the point after the guard, not the choice",
  hint: "to mark the choice, put the label before the `if` or `do`",
};

/** As in SPIN, a label on a guard marks whatever follows the guard. That surprises people, so it draws a warning. */
export function moveMarksPastGuards({ nodes, labels }: Flow, jumps: JumpResolver, diagnostics: Diagnostics): void {
  if (!nodes.some(({ marks }) => marks !== 0)) return;
  const moved = new Set<FlowNode>();

  const moveFromOptions = ({ form }: FlowNode): void => {
    if (!("options" in form)) return;
    for (const option of form.options) {
      const guard = option.form.kind === "unless" ? jumps.nextOf(option) : option;
      // Any other label that opens a block has been copied to the block itself.
      if (guard.marks !== 0 && (form.kind !== "block" || guard.form.kind === "do")) {
        for (const step of jumps.guardsOf(guard)) jumps.targetOf(step).marks |= guard.marks;
        moved.add(guard);
      }
      moveFromOptions(guard);
    }
  };
  // A mark that lands on another guard may move again, so the order matters: each choice once, by SPIN's numbers.
  const nested = new Set(nodes.flatMap(({ form }) => ("options" in form ? form.options : [])));
  const outermost = nodes.filter((node) => "options" in node.form && !node.dStep && !nested.has(node));
  for (const choice of outermost.sort((left, right) => left.number - right.number)) moveFromOptions(choice);

  for (const { name, node, blocks } of [...labels.values()].flat()) {
    if (markOf(name.text) === 0 || !moved.has(blocks.at(-1) ?? node)) continue;
    const { effect, hint } = node.form.kind === "do" ? ON_LOOP : ON_GUARD;
    diagnostics.warn("label-on-guard", name.span, `\`${name.text}\` ${effect}`, hint);
  }
}
