// What all checks of one model share.
import type { Model } from "../model/model.js";
import { variablesWrittenIn } from "../model/traverse.js";
import { ChannelFlow } from "./channel-flow.js";
import { Hazards } from "./hazards.js";
import { Ranges } from "./ranges.js";

/** They are about the model's own expressions, and stay true of those that a reduced model keeps. */
export interface Facts {
  readonly channels: ChannelFlow;
  readonly ranges: Ranges;
  readonly hazards: Hazards;
}

const known = new WeakMap<Model, Facts>();

export function factsAbout(model: Model): Facts {
  let facts = known.get(model);
  if (!facts) {
    const channels = new ChannelFlow(model, variablesWrittenIn(model));
    const ranges = new Ranges(model, channels);
    facts = { channels, ranges, hazards: new Hazards(channels, ranges) };
    known.set(model, facts);
  }
  return facts;
}
