// A cycle of a sliced model need not close in the whole model, where a counter that nothing reads may differ on each lap.

import { fieldOf } from "../analysis/channel-flow.js";
import type { CheckConfig } from "../analysis/check-config.js";
import { ConeOfInfluence } from "../analysis/cone-of-influence.js";
import { factsAbout } from "../analysis/facts.js";
import { observerOf } from "../analysis/observer.js";
import type { Variable } from "../model/model.js";
import { channelsIn, codeOf, priorityOf, processesIn, valuesIn } from "./inspect.js";
import type { State, Stepper } from "./stepper.js";

/** Whether two states agree on the check's cone of influence, so that the same steps are executable from both. */
export function agreeOnCone({ layout, system }: Stepper, config: CheckConfig, first: State, second: State): boolean {
  const facts = factsAbout(system.model);
  if (!facts) return false;
  const cone = new ConeOfInfluence(system.model, facts, observerOf(system.model, facts, config));
  const projectionOf = (state: State): string => {
    const isInCone = (variable: Variable): boolean => cone.has(variable);
    const globals = system.model.globals.variables.filter(isInCone).map((variable) => valuesIn(layout, state, variable));
    const processes = processesIn(layout, state).map((process) => [
      codeOf(layout, state, process.pid),
      priorityOf(layout, state, process.pid),
      process.proctype.locals.variables.filter(isInCone).map((variable) => valuesIn(layout, state, variable, process)),
    ]);
    const channels = channelsIn(layout, state).map(({ channel, messages }) =>
      messages.map((fields) => fields.filter((_, index) => cone.has(fieldOf(channel.type, index)))),
    );
    return JSON.stringify([globals, processes, channels, layout.last.valueIn(state, 0)]);
  };
  return projectionOf(first) === projectionOf(second);
}
