// Writes the label bits of the options that processes are fair to. An option is ready exactly when one of a turn's moves takes it.
// That move then marks the turn's other successors: the earlier ones directly, and the later ones through their source.

import type { Effect, Int } from "../../../wasm/code.js";
import { bind, both, sequence, steps, switchOn, when } from "../../../wasm/control.js";
import { add, atLeast, int, multiply, not, or } from "../../../wasm/integers.js";
import type { FairOption, Proctype, Statement } from "../../model/model.js";
import { labelBitsOf } from "../vector-layout.js";
import type { Target } from "./target.js";

export function optionsStartingWith({ layout }: Target, statement: Statement): FairOption[] {
  return layout.system.model.fairOptions.filter(({ statements }) => statements.includes(statement));
}

function whenCounted({ layout, switches }: Target, body: () => Effect): Effect {
  return layout.system.model.fairOptions.length > 0 ? when(switches.fairOptions, body) : steps();
}

/** `opens` says that the turn starts from a stored state. Weak fairness looks at no other. */
export function startTurn(target: Target, out: Int, opens: boolean): Effect {
  return whenCounted(target, () => steps(target.module.global("turn opens step").set(int(Number(opens))), target.startTurn(out)));
}

function withBit({ layout: { system }, switches }: Target, option: FairOption, anyPid: Int, body: (bit: Int) => Effect): Effect {
  const offsets = labelBitsOf(system).optionOffsets.get(option) ?? [];
  return bind(anyPid, (pid) =>
    bind(system.tables.lookup(offsets, pid), (offset) =>
      when(atLeast(offset, 0), () => body(add(offset, multiply(add(pid, 1), add(switches.fair, switches.strongFair))))),
    ),
  );
}

/** The move from `source` whose successor is being built at `out` starts with this statement. */
export function noteOptions(target: Target, statement: Statement, pid: Int, source: Int, out: Int): Effect {
  const { module, neglected } = target;
  const take = (strong: boolean, ...args: Int[]): Effect =>
    module.function(`take ${strong ? "strong" : "weak"} option`, 3, "none", (from, successor, bit) => {
      const counts = or(Number(strong), module.global("turn opens step").value);
      const markReady = (state: Int): Effect => neglected.write(state, bit, 1);
      return steps(
        when(
          both(counts, () => not(neglected.read(from, bit))),
          () => steps(markReady(from), target.eachOfTurn(successor, markReady)),
        ),
        neglected.erase(successor, bit),
        strong ? neglected.write(successor, add(bit, 1), 1) : steps(),
      );
    })(...args);
  const options = optionsStartingWith(target, statement);
  if (options.length === 0) return steps();
  return whenCounted(target, () =>
    sequence(options.map((option) => withBit(target, option, pid, (bit) => take(option.strong, source, out, bit)))),
  );
}

/** The same for the send of a rendezvous, which the receiver's code knows only by the id of its statement. */
export function noteSenderOptions(target: Target, statementId: Int, pid: Int, source: Int, out: Int): Effect {
  return whenCounted(target, () =>
    target.module.function("take sender's options", 4, "none", (id, sender, from, successor) => {
      const all = new Set(target.layout.system.model.fairOptions.flatMap(({ statements }) => statements));
      return switchOn(
        id,
        [...all].map((statement) => [statement.id, () => noteOptions(target, statement, sender, from, successor)]),
      );
    })(statementId, pid, source, out),
  );
}

/** A process that is removed is owed nothing, though a later one may get its pid and so its bits. */
export function grantOptions(target: Target, { id }: Proctype, pid: Int, state: Int): Effect {
  const own = target.layout.system.model.fairOptions.filter(({ proctype, strong }) => strong && proctype === id);
  return whenCounted(target, () =>
    sequence(own.map((option) => withBit(target, option, pid, (bit) => target.neglected.write(state, add(bit, 1), 1)))),
  );
}
