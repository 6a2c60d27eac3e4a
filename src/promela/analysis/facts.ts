// The analyses that do not depend on the check, computed once for each model.

import { memoize } from "../../text/memoize.js";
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

/** Gives nothing if an expression is nested too deeply. */
export const factsAbout = memoize((model: Model): Facts | undefined => {
  if (isTooDeep(model)) return undefined;
  const channels = new ChannelFlow(model, variablesWrittenIn(model));
  const ranges = new Ranges(model, channels);
  return { channels, ranges, hazards: new Hazards(channels, ranges) };
});
