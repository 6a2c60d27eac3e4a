// The variables and channels after a step, with what has changed since the row before.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { grouped } from "../promela/interpreter/wording.js";
import type { Recording } from "../report/page/data.js";
import type { Changes } from "./history.js";
import { ProcessChip } from "./lanes.js";
import { qualifiedName } from "./notes.js";
import { range } from "./rows.js";
import { reveal, Scroller } from "./scroller.js";
import type { Cursor, Timeline } from "./timeline.js";

/** Of a long array or channel, so many items are shown at first. Each click on "more" adds a batch. */
const ITEMS = { first: 32, batch: 1000 };
const MOST_FREE_SLOTS = 8;
/** The pane scrolls to each in turn, so a later one wins: any change, a variable's, and that of what is watched. */
const FOLLOWED = [".changed", "button.changed", ".changed[aria-pressed=true], [aria-pressed=true].name ~ .changed"];

/** A variable, one cell of an array, or a channel, by names that stay the same while a simulation grows. */
interface Watch {
  readonly kind: "variable" | "cell" | "queue";
  readonly name: string;
}

interface EntryProps {
  readonly cursor: Cursor;
  readonly previous: number;
  readonly watch?: Watch;
  readonly onWatch: (watch?: Watch) => void;
}

interface Variable {
  /** Such as `a` for an array, or `a[].b` for a field of its elements. */
  readonly name: string;
  readonly lane?: number;
  readonly cells: number[];
}

function variablesOf({ cells }: Recording): Variable[] {
  const variables: Variable[] = [];
  for (const [cell, { variable, lane }] of cells.entries()) {
    const before: Recording["cells"][number] | undefined = cells[cell - 1];
    if (before?.variable === variable && before.lane === lane && variable.includes("[]")) variables.at(-1)?.cells.push(cell);
    else variables.push({ name: variable.replace(/^(\w+)\[\]$/, "$1"), lane, cells: [cell] });
  }
  return variables;
}

/** What makes a button choose `own` to be watched, or give that up. */
function watching({ watch, onWatch }: EntryProps, own: Watch): { "aria-pressed": boolean; onClick: () => void } {
  const isWatched = watch?.kind === own.kind && watch.name === own.name;
  return { "aria-pressed": isWatched, onClick: () => onWatch(isWatched ? undefined : own) };
}

/** How many of `count` items to show, and the button that changes it. */
function useLimit(count: number): [limit: number, button: JSX.Element | false] {
  const [limit, setLimit] = useState(ITEMS.first);
  const button = count > ITEMS.first && (
    <button key="more" type="button" class="more" onClick={() => setLimit(limit < count ? limit + ITEMS.batch : ITEMS.first)}>
      {limit < count ? `and ${grouped(count - limit)} more` : "fewer"}
    </button>
  );
  return [limit, button];
}

function VariableView({ variable, ...props }: EntryProps & { readonly variable: Variable }): JSX.Element {
  const { cursor, previous, watch } = props;
  const { timeline, step } = cursor;
  const { recording } = timeline;
  const { cells } = variable;
  const [limit, more] = useLimit(cells.length);
  const hasChanged = (cell: number): boolean => timeline.cells[cell].at(previous) !== timeline.cells[cell].at(step);
  const nameOf = (cell: number): string => qualifiedName(recording.cells[cell], recording);
  const value = (cell: number): JSX.Element => {
    const [{ name }, before] = [recording.cells[cell], timeline.cells[cell].at(previous)];
    return (
      <button
        key={cell}
        type="button"
        class={hasChanged(cell) ? "value changed" : "value"}
        data-name={name}
        data-index={cells.length > ITEMS.first ? name.match(/\[\d+\]/g)?.join("") : undefined}
        title={hasChanged(cell) && before !== undefined ? `${name} was ${before}` : name}
        {...watching(props, { kind: "cell", name: nameOf(cell) })}
      >
        {timeline.cells[cell].at(step)}
      </button>
    );
  };
  const later = cells.slice(limit);
  const watched = watch?.kind === "cell" ? later.filter((cell) => nameOf(cell) === watch.name) : [];
  const notable = new Set([...later.filter(hasChanged).slice(0, ITEMS.first), ...watched]);
  return (
    <div class="entry">
      <button type="button" class="name" {...watching(props, { kind: "variable", name: qualifiedName(variable, recording) })}>
        {variable.name}
      </button>
      {[...cells.slice(0, limit), ...notable].map(value)}
      {more}
    </div>
  );
}

function QueueView({ queue, ...props }: EntryProps & { readonly queue: number }): JSX.Element {
  const { timeline, step } = props.cursor;
  const { recording } = timeline;
  const { name, capacity } = recording.queues[queue];
  const history = timeline.queues[queue];
  const messages = history.at(step);
  const [limit, more] = useLimit(messages.length);
  const kind = (history.after(props.previous) ?? Number.POSITIVE_INFINITY) <= step ? "value changed" : "value";
  const own: Watch = { kind: "queue", name: qualifiedName(recording.queues[queue], recording) };
  return (
    <div class="entry queue" data-name={name} title={`${messages.length} of ${capacity}`}>
      <button type="button" class="name" {...watching(props, own)}>
        {name}
      </button>
      {messages.slice(0, limit).map((message) => (
        <span class={kind}>{message}</span>
      ))}
      {more}
      {range(0, Math.min(capacity - messages.length, MOST_FREE_SLOTS)).map((slot) => (
        <span key={slot} class={`${slot === 0 && messages.length === 0 ? kind : "value"} free`} />
      ))}
    </div>
  );
}

function historiesOf({ kind, name }: Watch, timeline: Timeline, variables: readonly Variable[]): readonly Changes[] {
  const { recording, cells, queues } = timeline;
  const isIt = (item: Pick<Variable, "name" | "lane">): boolean => qualifiedName(item, recording) === name;
  switch (kind) {
    case "variable":
      return variables.filter(isIt).flatMap((variable) => variable.cells.map((cell) => cells[cell]));
    case "cell":
      return cells.filter((_, cell) => isIt(recording.cells[cell]));
    case "queue":
      return queues.filter((_, queue) => isIt(recording.queues[queue]));
  }
}

interface ChangeButtonsProps {
  readonly name: string;
  readonly histories: readonly Changes[];
  readonly step: number;
  readonly onSelect: (step: number) => void;
}

function ChangeButtons({ name, histories, step, onSelect }: ChangeButtonsProps): JSX.Element {
  const button = (label: string, steps: readonly number[], nearer: (first: number, second: number) => number): JSX.Element => (
    // A `disabled` button would lose the keyboard's focus at the last change.
    <button
      type="button"
      aria-disabled={steps.length === 0}
      onClick={() => steps.length > 0 && onSelect(steps.reduce((first, second) => nearer(first, second)))}
    >
      {label}
    </button>
  );
  const [earlier, later] = [
    histories.flatMap((each) => each.before(step) ?? []),
    histories.flatMap((each) => each.after(step) ?? []),
  ];
  return (
    <span class="watch">
      <code title={name}>{name}</code>
      {button("Previous change", earlier, Math.max)}
      {button("Next change", later, Math.min)}
    </span>
  );
}

interface StateProps extends Pick<EntryProps, "cursor" | "previous"> {
  readonly onSelect: (step: number) => void;
}

export function State({ cursor, previous, onSelect }: StateProps): JSX.Element {
  const { timeline, step } = cursor;
  const { recording } = timeline;
  const variables = useMemo(() => variablesOf(recording), [recording]);
  const [watch, onWatch] = useState<Watch>();
  const histories = useMemo(() => (watch ? historiesOf(watch, timeline, variables) : []), [watch, timeline]);
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    for (const selector of FOLLOWED) reveal(scroller.current, selector);
  }, [cursor]);

  const props = { cursor, previous, watch, onWatch };
  const variablesIn = (lane?: number): JSX.Element[] =>
    variables
      .filter((each) => each.lane === lane && timeline.cells[each.cells[0]].at(step) !== undefined)
      .map((each) => <VariableView key={each.cells[0]} {...props} variable={each} />);
  // A rendezvous channel never holds anything.
  const queuesIn = (lane?: number): JSX.Element[] =>
    [...recording.queues.keys()]
      .filter((queue) => recording.queues[queue].lane === lane && recording.queues[queue].capacity > 0)
      .map((queue) => <QueueView key={`queue ${queue}`} {...props} queue={queue} />);
  const scopes = [
    { key: "globals", title: recording.lanes[0]?.isAlone ? "values" : "globals", entries: variablesIn() },
    { key: "channels", title: "channels", entries: queuesIn() },
    ...timeline.liveLanes(step).map((lane) => ({
      key: lane,
      title: <ProcessChip {...recording.lanes[lane]} />,
      entries: [...variablesIn(lane), ...queuesIn(lane)],
    })),
  ].filter(({ entries }) => entries.length > 0);
  const number = recording.skipped + step;
  return (
    <section class="pane state" aria-label="State">
      <header>
        <span>{number === 0 ? "Initial state" : `State after step ${grouped(number)}`}</span>
        {watch && histories.length > 0 ? (
          <ChangeButtons name={watch.name} histories={histories} step={step} onSelect={onSelect} />
        ) : (
          scopes.length > 0 && <span class="hint">Click one to find its changes</span>
        )}
      </header>
      <Scroller scroller={scroller}>
        <dl>
          {scopes.map(({ key, title, entries }) => (
            <div key={key} class="scope">
              <dt>{title}</dt>
              <dd>{entries}</dd>
            </div>
          ))}
        </dl>
      </Scroller>
    </section>
  );
}
