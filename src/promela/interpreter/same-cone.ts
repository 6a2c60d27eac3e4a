// A cycle of a reduced model may leave a counter that nothing reads with another value on each lap.

import { fieldOf } from "../analysis/channel-flow.js";
import type { Rules } from "../analysis/rules.js";
import type { Variable } from "../model/model.js";
import { influenceOn } from "../reduce/reduce.js";
import { channelsIn, codeOf, priorityOf, processesIn, valuesIn } from "./inspect.js";
import type { State, Stepper } from "./stepper.js";

/** Whether two states differ only in what cannot influence the check. The same steps then lead on from both, for ever. */
export function agreeWhereItMatters({ layout, system }: Stepper, rules: Rules, first: State, second: State): boolean {
  const influence = influenceOn(system.model, rules);
  if (!influence) return false;
  const essenceOf = (state: State): string => {
    const matters = (variable: Variable): boolean => influence.has(variable);
    const globals = system.model.globals.variables.filter(matters).map((variable) => valuesIn(layout, state, variable));
    const processes = processesIn(layout, state).map((process) => [
      codeOf(layout, state, process.pid),
      priorityOf(layout, state, process.pid),
      process.proctype.locals.variables.filter(matters).map((variable) => valuesIn(layout, state, variable, process)),
    ]);
    const channels = channelsIn(layout, state).map(({ channel, messages }) =>
      messages.map((fields) => fields.filter((_, index) => influence.has(fieldOf(channel.type, index)))),
    );
    return JSON.stringify([globals, processes, channels, layout.last.valueIn(state, 0)]);
  };
  return essenceOf(first) === essenceOf(second);
}
