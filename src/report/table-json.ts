// The runs of SMV models and Petri nets, for programs.
import type { Assignment, Step } from "../promela/interpreter/describe.js";
import { positionOf } from "../text/source.js";
import type { Story } from "../verify/story.js";
import { assignmentsIn } from "./state-table.js";

export function tableStepAsJson({ number, action, inputs, changes, marking, inCycle }: Step): object {
  return { number, action: action?.text, ...(action?.span && positionOf(action.span)), inputs, changes, marking, inCycle };
}

export function initialStateOf({ table }: Story, watch?: readonly string[]): Assignment[] | undefined {
  return table && assignmentsIn(table.initialState({ watch }));
}

export function wholeRunAsJson(story: Story): object {
  const steps: object[] = [];
  story.forEachStep((step) => steps.push(tableStepAsJson(step)));
  return { initial: initialStateOf(story), steps };
}
