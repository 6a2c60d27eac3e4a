// One row for the steps that an `atomic` takes without a break.
import type { RecordedAction, RecordedStep, Recording } from "../report/page/data.js";

/** A row's box has room for no more statements or messages than this. */
const MOST_QUOTED = 12;

function joinedAction(actions: readonly RecordedAction[]): RecordedAction {
  const [first] = actions;
  const messages = actions.filter(({ kind }) => kind !== "local");
  const { calls = [] } = first;
  const depth = calls.findIndex((call, at) => actions.some((action) => action.calls?.[at]?.place !== call.place));
  const common = depth < 0 ? calls : calls.slice(0, depth);
  const joined = { lane: first.lane, place: calls[common.length]?.place ?? first.place, calls: common };
  const quote = (texts: readonly string[]): string =>
    [...texts.slice(0, MOST_QUOTED), ...texts.slice(MOST_QUOTED, MOST_QUOTED + 1).fill("…")].join("; ");
  if (messages.length > 0)
    return {
      ...joined,
      text: quote(messages.map(({ text }) => text)),
      kind: messages.some(({ kind }) => kind === "send") ? "send" : "receive",
    };
  const texts = [...new Set(actions.map((action) => action.calls?.[common.length]?.text ?? action.text))];
  return { ...joined, text: common.at(-1)?.text ?? (texts.length === 1 ? texts[0] : `{ ${quote(texts)} }`), kind: "local" };
}

/** `earlier` gives the value of a cell before the first of the steps. Ages count from the last. */
export function folded(
  steps: readonly RecordedStep[],
  recording: Recording,
  earlier: (cell: number) => string | undefined,
): RecordedStep {
  const actions = steps.flatMap((step) => step.actions);
  const lanes = [...new Set(actions.map(({ lane }) => lane))];
  const cells = new Map(steps.flatMap((step) => step.cells));
  // A note has room for few changes, and those of globals say most.
  const isLocal = (cell: number): number => Number(recording.cells[cell].lane !== undefined);
  return {
    actions: lanes.map((lane) => joinedAction(actions.filter((action) => action.lane === lane))),
    deliveries: steps.flatMap(({ deliveries }, at) =>
      deliveries.map((each) => ({ ...each, age: each.age + steps.length - 1 - at })),
    ),
    output: steps.map(({ output }) => output).join(""),
    cells: [...cells]
      .filter(([cell, value]) => earlier(cell) !== value)
      .sort(([first], [second]) => isLocal(first) - isLocal(second)),
    queues: steps.flatMap(({ queues }) => queues),
    positions: steps.flatMap(({ positions }) => positions),
  };
}
