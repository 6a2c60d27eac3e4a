import { refuse } from "../../../text/diagnostic.js";
import { rangeOfType } from "../../analysis/intervals.js";
import { MAX_CONSTRAINTS, MAX_PROCESSES, type Proctype } from "../../model/model.js";
import { MAX_STATE_BYTES } from "../addresses.js";
import type { System } from "../system.js";
import { type Layout, layOut, type Plan } from "./layout.js";

/** Enough for any number of processes, unless the model is also fair to options or has very many constraints. */
export const LABEL_WORDS = Math.ceil((MAX_CONSTRAINTS + 2 * MAX_PROCESSES) / 32);

/** The words in front of an unpacked state. They describe the move that led to it and who moves next. */
export const Header = {
  mover: 0,
  partner: 1,
  faultSite: 2,
  faultValue: 3,
  region: 4,
  words: 5,
  turn: 6,
  neglected: 7,
  body: 7 + LABEL_WORDS,
} as const;

/** The proctypes that each pid can ever have. */
export function possibleSlots({ model, runnable }: System): Proctype[][] {
  const { initialProcesses } = model;
  return Array.from({ length: runnable.length > 0 ? MAX_PROCESSES : initialProcesses.length }, (_, pid) => [
    // Pid 0 is never handed out again, since the process that runs another has a lower one.
    ...new Set([...initialProcesses.slice(pid, pid + 1), ...(pid > 0 ? runnable : [])]),
  ]);
}

/** The layout that can hold every state of the model. A state ends with the frame of its last process. */
export function unpackedLayout(system: System): Layout {
  const plan: Plan = {
    rangeOf: (quantity) => rangeOfType(quantity.type),
    slots: possibleSlots(system),
    specialised: false,
    constants: new Map(),
    claimCodes: { min: 0, max: system.regionByClaimCode.length - 1 },
    followsTrace: true,
    headerWords: Header.body,
  };
  const layout = layOut(system, plan);
  const firstTooLarge = layout.frameOffsets.findIndex((offset) => offset > MAX_STATE_BYTES);
  if (firstTooLarge < 0) return layout;
  const { initialProcesses } = system.model;
  if (firstTooLarge <= initialProcesses.length) {
    const { span } = initialProcesses[Math.max(0, firstTooLarge - 1)];
    refuse("state-too-large", span, `the initial state is larger than the limit of ${MAX_STATE_BYTES} bytes`);
  }
  return layOut(system, { ...plan, slots: plan.slots.slice(0, firstTooLarge - 1) });
}
