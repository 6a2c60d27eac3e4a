// Under fairness constraints, a run that has violated a claim only counts if it goes on fairly. So the claim must go on too.

import { refuse } from "../../text/diagnostic.js";
import { negation, statementAt } from "../model/conditions.js";
import type { Automaton, Location, Transition } from "../model/model.js";
import { allTransitions } from "../model/traverse.js";

function refuseHiddenAssertion({ action }: Transition): void {
  const assertion = action.kind === "d_step" && allTransitions(action.body).find((inner) => inner.action.kind === "assert");
  if (!assertion) return;
  const message = "with fairness constraints, a claim cannot have an assertion inside a `d_step`";
  refuse("misplaced", assertion.statement.span, message, "use `atomic`, which also reads a single state");
}

/** Rewrites a claim so that it enters an accepting sink where it would end or fail an assertion. */
export function continued(claim: Automaton): Automaton {
  const { locations } = claim;
  const [{ span }] = locations;
  const failsFinitely = ({ validEnd, transitions }: Location): boolean =>
    validEnd || transitions.some(({ action }) => action.kind === "assert");
  for (const { transitions } of locations) transitions.forEach(refuseHiddenAssertion);
  if (!locations.some(failsFinitely)) return claim;

  const toSink = { target: locations.length, keepsControl: false };
  const always = { kind: "condition", value: { kind: "constant", value: 1 } } as const;
  const sink: Location = {
    transitions: [{ statement: statementAt(span), action: always, rank: 0, ...toSink }],
    validEnd: false,
    accepting: true,
    progress: false,
    number: 0,
    span,
  };
  const redirect = (transition: Transition): Transition[] => {
    const { action, target } = transition;
    const onward = locations[target].validEnd ? { ...transition, ...toSink } : transition;
    if (action.kind !== "assert") return [onward];
    return [
      { ...transition, ...toSink, action: { kind: "condition", value: negation(action.value) } },
      { ...onward, action: { kind: "condition", value: action.value } },
    ];
  };
  const rewritten = locations.map((location) =>
    location.validEnd ? { ...sink, accepting: false } : { ...location, transitions: location.transitions.flatMap(redirect) },
  );
  return { ...claim, locations: [...rewritten, sink] };
}
