// The analyses that do not depend on the check, computed once for each model.

import type { Expression, Model } from "../model/model.js";
import { allExpressions, operandsOf, variablesWrittenIn } from "../model/traverse.js";
import { ChannelFlow } from "./channel-flow.js";
import { Hazards } from "./hazards.js";
import { Ranges } from "./ranges.js";

/** These also hold for the expressions that a reduced model shares with the original. */
export interface Facts {
  readonly channels: ChannelFlow;
  readonly ranges: Ranges;
  readonly hazards: Hazards;
}

/** The analyses recurse over expressions, so they refuse deeper ones. */
const MAX_DEPTH = 500;

function isTooDeep(model: Model): boolean {
  const depths = new Map<Expression, number>();
  return allExpressions(model).some((expression) => {
    const depth = depths.get(expression) ?? 0;
    for (const operand of operandsOf(expression)) depths.set(operand, depth + 1);
    return depth > MAX_DEPTH;
  });
}

const known = new WeakMap<Model, Facts | undefined>();

/** Gives nothing if an expression is nested too deeply. */
export function factsAbout(model: Model): Facts | undefined {
  if (known.has(model)) return known.get(model);
  const channels = isTooDeep(model) ? undefined : new ChannelFlow(model, variablesWrittenIn(model));
  const ranges = channels && new Ranges(model, channels);
  known.set(model, ranges && { channels, ranges, hazards: new Hazards(channels, ranges) });
  return known.get(model);
}
