// A check's claim and fairness as the symbolic engine takes them. The claim's edges come from running its own code,
// once for each way in which the truth of its expressions can lead it.

import { LimitReached } from "../../budget/budget.js";
import { Region } from "../../lts/next-state.js";
import type { FairCycles, ObserverLocation, StateFormula } from "../../lts/transition-groups.js";
import { ALWAYS, NEVER } from "../../lts/transition-groups.js";
import type { Claim } from "../analysis/check-config.js";
import { premisesIn } from "../analysis/check-config.js";
import { GroupKind, Known } from "../codegen/group-target.js";
import { fairnessOf, labelBitsOf, placed } from "../codegen/vector-layout.js";
import type { Condition } from "../model/model.js";
import { selectionOf } from "./group-runner.js";
import type { PromelaGroups } from "./promela-groups.js";
import { slotOf, transitionsAt } from "./promela-groups.js";

type Edge = ObserverLocation["edges"][number];

const MAX_EDGES = 2 ** 14;

const negated = (operand: StateFormula): StateFormula => ({ kind: "not", operand });

function edgesFrom(groups: PromelaGroups, { automaton, firstCode }: Claim, source: number): Edge[] {
  const { runner, formulas, claimExpressions, layout } = groups;
  const slot = slotOf(layout.claim);
  const location = automaton.locations[source];
  const edges: Edge[] = [];
  const follow = (selection: Int32Array, literals: readonly StateFormula[]): void => {
    const { missing, moves, fails } = runner.runGroup(selection, 0n);
    if (missing === undefined) {
      const guard: StateFormula = { kind: "and", operands: literals };
      for (const { writes } of moves)
        edges.push({ guard, target: writes[writes.findIndex((own, at) => own === slot && at % 2 === 0) + 1] - firstCode });
      if (fails) edges.push({ guard });
      // A guard that leads nowhere can still be a run-time error.
      else if (moves.length === 0) edges.push({ guard: { kind: "and", operands: [...literals, NEVER] } });
      if (edges.length > MAX_EDGES) throw new LimitReached("the claim has too many guards for diagrams");
      return;
    }
    const formula = formulas.of(claimExpressions[missing], location.span);
    for (const isTrue of [true, false]) {
      runner.expressions[missing] = isTrue ? Known.read : Known.given;
      follow(selection, [...literals, isTrue ? formula : negated(formula)]);
    }
    runner.expressions[missing] = Known.no;
  };
  // No slot but the claim's own is read, and that is not one that the model's groups use.
  for (const [own, value] of groups.initial.entries()) runner.give(own, own === slot ? firstCode + source : value);
  for (const transition of transitionsAt(location)) follow(selectionOf({ kind: GroupKind.claim, ...transition }), []);
  return edges;
}

export function observerOf(groups: PromelaGroups): ObserverLocation[] {
  const { claim, cycles } = groups.config;
  const byProcesses = {
    "accept-labels": () => ({ inside: ALWAYS, accepting: groups.anyProcessAt("accepting") }),
    "no-progress": () => ({ inside: negated(groups.anyProcessAt("progress")), accepting: ALWAYS }),
    any: () => ({ inside: ALWAYS, accepting: ALWAYS }),
    claim: () => undefined,
  }[cycles ?? "claim"]();
  if (!claim) return [{ edges: [{ guard: ALWAYS, target: 0 }], inside: NEVER, accepting: NEVER, ...byProcesses }];
  return claim.automaton.locations.map((_, source) => {
    const region = groups.stepper.system.regionByClaimCode[claim.firstCode + source];
    const [inside, accepting] = [region !== Region.outside, region === Region.accepting].map((is) => (is ? ALWAYS : NEVER));
    return { edges: edgesFrom(groups, claim, source), inside, accepting, ...byProcesses };
  });
}

export function fairCyclesOf({ stepper: { system }, config, formulas }: PromelaGroups): FairCycles | undefined {
  const fairness = fairnessOf(system, config);
  const of = ({ value, span }: Condition): StateFormula => formulas.of(value, span);
  const constraints = [
    ...placed(config.constrained ? system.model.fairness : [], 0),
    ...placed(premisesIn(config), labelBitsOf(system).firstPremise),
  ];
  const conditions = constraints.flatMap(([{ request, response }, first]): FairCycles["conditions"] => {
    const bit = 1n << BigInt(first);
    return request
      ? [
          [bit, of(request)],
          [bit << 1n, of(response)],
        ]
      : [[bit, negated(of(response))]];
  });
  return fairness && { fairness, conditions };
}
