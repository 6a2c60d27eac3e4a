// The variables and channels after a step, with what has changed since the row before.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { grouped } from "../promela/interpreter/wording.js";
import type { Recording } from "../report/page/data.js";
import { ProcessChip } from "./lanes.js";
import { range } from "./rows.js";
import type { Timeline } from "./timeline.js";

/** Of one array: its first cells, and as many of the later ones that have changed. */
const MOST_CELLS = 32;
const MOST_FREE_SLOTS = 8;

interface StateProps {
  readonly timeline: Timeline;
  readonly current: number;
  readonly previous: number;
}

interface Variable {
  readonly name: string;
  readonly lane?: number;
  readonly cells: number[];
}

function variablesOf({ cells }: Recording): Variable[] {
  const variables: Variable[] = [];
  for (const [cell, { variable: name, lane }] of cells.entries()) {
    const last = variables.at(-1);
    if (last?.name === name && last.lane === lane && name.includes("[]")) last.cells.push(cell);
    else variables.push({ name, lane, cells: [cell] });
  }
  return variables;
}

function VariableView({ timeline, current, previous, name, cells }: StateProps & Variable): JSX.Element | null {
  const hasChanged = (cell: number): boolean => timeline.cells[cell].at(previous) !== timeline.cells[cell].at(current);
  if (timeline.cells[cells[0]].at(current) === undefined) return null;
  const value = (cell: number, lead = ""): JSX.Element => {
    const history = timeline.cells[cell];
    const [own, before] = [timeline.recording.cells[cell].name, history.at(previous)];
    const title = hasChanged(cell) && before !== undefined ? `${own} was ${before}` : own;
    return (
      <span key={cell} class={hasChanged(cell) ? "value changed" : "value"} data-name={own} title={title}>
        {lead + history.at(current)}
      </span>
    );
  };
  const later = cells.slice(MOST_CELLS);
  const changed = later.filter(hasChanged).slice(0, MOST_CELLS);
  return (
    <div class="entry">
      <span class="name">{name.replace(/^(\w+)\[\]$/, "$1")}</span>
      {cells.slice(0, MOST_CELLS).map((cell) => value(cell))}
      {later.length > 0 && <span class="more">and {grouped(later.length)} more</span>}
      {changed.map((cell) => value(cell, `${timeline.recording.cells[cell].name} = `))}
    </div>
  );
}

function QueueView({ timeline, current, previous, queue }: StateProps & { readonly queue: number }): JSX.Element {
  const { name, capacity } = timeline.recording.queues[queue];
  const contents = timeline.queues[queue].at(current);
  const { length = 0, messages = [] } = contents ?? {};
  const kind = contents === timeline.queues[queue].at(previous) ? "value" : "value changed";
  return (
    <div class="entry queue" data-name={name} title={`${length} of ${capacity}`}>
      <span class="name">{name}</span>
      {messages.map((message) => (
        <span class={kind}>{message}</span>
      ))}
      {length > messages.length && <span class="more">and {grouped(length - messages.length)} more</span>}
      {range(0, Math.min(capacity - length, MOST_FREE_SLOTS)).map((slot) => (
        <span key={slot} class={`${slot === 0 && length === 0 ? kind : "value"} free`} />
      ))}
    </div>
  );
}

export function State(props: StateProps): JSX.Element {
  const { timeline, current } = props;
  const { recording } = timeline;
  const variables = useMemo(() => variablesOf(recording), [recording]);
  const variablesIn = (lane?: number): JSX.Element[] =>
    variables.filter((each) => each.lane === lane).map((each) => <VariableView key={each.cells[0]} {...props} {...each} />);
  // A rendezvous channel never holds anything.
  const queuesIn = (lane?: number): JSX.Element[] =>
    [...recording.queues.keys()]
      .filter((queue) => recording.queues[queue].lane === lane && recording.queues[queue].capacity > 0)
      .map((queue) => <QueueView key={`queue ${queue}`} {...props} queue={queue} />);
  const scopes: [JSX.Element | string, JSX.Element[]][] = [
    ["globals", variablesIn()],
    ["channels", queuesIn()],
    ...timeline
      .liveLanes(current)
      .map((lane): [JSX.Element, JSX.Element[]] => [
        <ProcessChip {...recording.lanes[lane]} />,
        [...variablesIn(lane), ...queuesIn(lane)],
      ]),
  ];
  const filled = scopes.filter(([, entries]) => entries.length > 0);
  const number = recording.skipped + current;
  return (
    <section class="pane state" aria-label="State">
      <header>{number === 0 ? "Initial state" : `State after step ${grouped(number)}`}</header>
      <dl>
        {filled.map(([title, entries]) => (
          <div class="scope">
            <dt>{title}</dt>
            <dd>{entries}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
