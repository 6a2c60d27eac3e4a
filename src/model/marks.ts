// Where `end`, `accept` and `progress` labels take effect, when that is not where they stand.
import type { Catalogue } from "./catalogue.js";
import { type Flow, type FlowNode, markOf } from "./flow.js";
import type { Routes } from "./routes.js";

/** As in SPIN, a label on a guard marks whatever follows the guard. That surprises people, so it draws a warning. */
export function moveMarksPastGuards({ nodes, labels }: Flow, routes: Routes, catalogue: Catalogue): void {
  const markedGuards = new Set<FlowNode>();
  for (const { form, dStep } of nodes) {
    if (dStep || !("options" in form)) continue;
    for (const option of form.options) {
      const guard = option.form.kind === "unless" ? routes.nextOf(option) : option;
      // Any other label that opens a block has been copied to the block itself.
      if (guard.marks !== 0 && (form.kind !== "block" || guard.form.kind === "do")) markedGuards.add(guard);
    }
  }
  if (markedGuards.size === 0) return;

  const moves = [...markedGuards].map((guard) => ({ marks: guard.marks, steps: routes.guardsOf(guard) }));
  for (const { marks, steps } of moves) for (const step of steps) routes.targetOf(step).marks |= marks;

  for (const { name, node, blocks } of [...labels.values()].flat()) {
    if (markOf(name.text) === 0 || !markedGuards.has(blocks.at(-1) ?? node)) continue;
    const [message, hint] =
      node.form.kind === "do"
        ? [
            "opens a block or an option, so it does not mark the first arrival at this loop, but marks the points after its guards",
            "put a `skip` before the label",
          ]
        : [
            "is on a guard, so it marks the point after the guard, not the choice",
            "to mark the choice, put the label before the `if` or `do`",
          ];
    catalogue.warn("label-on-guard", name.span, `\`${name.text}\` ${message}`, hint);
  }
}
