// SPIN's reduction trusts `xr` and `xs`. Ours works out for itself who uses a channel, so a false one only deserves a warning.

import { LimitReached } from "../budget/budget.js";
import type { Check } from "../promela/checks.js";
import { Header } from "../promela/codegen/layout/unpacked.js";
import { Note } from "../promela/codegen/lower/target.js";
import { nameOf } from "../promela/interpreter/describe.js";
import { lookUp, processesIn } from "../promela/interpreter/inspect.js";
import { choicesIn } from "../promela/interpreter/interpreter.js";
import { RandomWalkSampler } from "../promela/interpreter/sampler.js";
import type { State } from "../promela/interpreter/stepper.js";
import { processLabel } from "../promela/interpreter/wording.js";
import type { Exclusive } from "../promela/model/model.js";
import type { Diagnostic } from "../text/diagnostic.js";
import type { Whole } from "./reduced-search.js";

/** For the random walks that look for a process that breaks one, in the stepper's units. */
const WORK = 600;

/** A warning for each promise that a process is seen to break. */
export function falseExclusives(whole: Whole, checks: readonly Check[]): Diagnostic[] {
  try {
    return brokenExclusives(whole, checks);
  } catch (error) {
    // A warning is not worth the verdicts.
    if (!(error instanceof LimitReached)) throw error;
    return [];
  }
}

function brokenExclusives(whole: Whole, checks: readonly Check[]): Diagnostic[] {
  const config = checks.find(({ name }) => name === "safety")?.config;
  if (!config || whole.model.proctypes.every(({ exclusives }) => exclusives.length === 0)) return [];
  const { stepper } = whole;
  const broken = new Map<Exclusive, Diagnostic>();
  const examine = (state: State): void => {
    const processes = processesIn(stepper.layout, state);
    for (const { state: move, notes } of stepper.narratedMoves(config, state)) {
      const [mover, , receiver = mover] = choicesIn(move);
      for (const { note, value } of move[Header.faultSite] ? [] : notes) {
        if (note !== Note.send && note !== Note.receive) continue;
        const [direction, pid] = note === Note.send ? ["send", mover] : ["receive", receiver];
        for (const owner of processes.filter((process) => process.pid !== pid)) {
          for (const exclusive of owner.proctype.exclusives) {
            if (
              exclusive.direction !== direction ||
              broken.has(exclusive) ||
              lookUp(stepper.layout, state, owner, exclusive.channel).value !== value
            )
              continue;
            const [word, verb] = direction === "send" ? ["xs", "sends on"] : ["xr", "receives from"];
            const message = `this \`${word}\` of ${processLabel(nameOf(owner))} is false: ${processLabel(nameOf(processes[pid]))} also ${verb} the channel`;
            broken.set(exclusive, {
              code: "false-exclusive",
              span: exclusive.span,
              message,
              hint: "no verdict here depends on it, but SPIN's may",
            });
          }
        }
      }
    }
  };
  const initial = stepper.initial(config);
  if (!initial[Header.faultSite]) new RandomWalkSampler(stepper, config).walk([initial], WORK, examine);
  return [...broken.values()];
}
