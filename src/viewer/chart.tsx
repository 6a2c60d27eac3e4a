// The message sequence chart: a lifeline for each process, a row for each step, and an arrow for each message.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { grouped } from "../promela/interpreter/wording.js";
import type { RecordedAction, RecordedStep } from "../report/page/data.js";
import { BOX_HEIGHT, Columns, DOT, fitted, HEADING, noteOn, type Point, ROW, shortOf, widthOf } from "./chart-geometry.js";
import { hueOf, ProcessChip } from "./lanes.js";
import { range, useRows } from "./rows.js";
import { type Arrow, lastUpTo, type Timeline } from "./timeline.js";

/** Long channels can keep thousands of messages in flight past the rows in sight. */
const MOST_PASSING_ARROWS = 100;

interface ChartProps {
  readonly timeline: Timeline;
  /** The step of each row. */
  readonly shown: readonly number[];
  readonly current: number;
  readonly onSelect: (step: number) => void;
}

/** The rows from `first` up to `end`. Heights count from the first, as SVG is not exact in the millions. */
class Drawing {
  constructor(
    private readonly chart: ChartProps,
    private readonly columns: Columns,
    private readonly first: number,
    private readonly end: number,
  ) {}

  private middleOf(row: number): number {
    return (row - this.first + 0.5) * ROW;
  }

  private stepRows(): number[] {
    return range(this.first, Math.max(this.first, Math.min(this.end, this.chart.shown.length)));
  }

  private tense(step: number): string {
    return step > this.chart.current ? "future" : "";
  }

  /** A little below the middle of its row, so that a message's label fits above it. */
  private dotOf(lane: number, step: number): Point {
    return { x: this.columns.centreOf(lane), y: this.middleOf(lastUpTo(this.chart.shown, step)) + DOT.drop };
  }

  private box({ x, y }: Point, text: string, room: number, kind: string): JSX.Element {
    const label = fitted(text, room);
    const width = widthOf(label);
    return (
      <g class={`box ${kind}`}>
        <rect x={x - width / 2} y={y - BOX_HEIGHT / 2} width={width} height={BOX_HEIGHT} rx={5} />
        <text x={x} y={y}>
          {label}
        </text>
      </g>
    );
  }

  cycle(): JSX.Element | null {
    const { timeline, shown } = this.chart;
    const { cycleStart } = timeline.recording;
    if (cycleStart === undefined || cycleStart === timeline.length) return null;
    const top = Math.max(-ROW, this.middleOf(lastUpTo(shown, cycleStart)) + ROW / 2);
    const bottom = Math.min(this.middleOf(this.end + 1), this.middleOf(shown.length) - ROW / 2);
    if (bottom <= top) return null;
    return (
      <g class="cycle">
        <rect x={0} y={top} width={this.columns.width} height={bottom - top} />
        <path d={`M0 ${top}h${this.columns.width}M0 ${bottom}h${this.columns.width}`} />
        <path class="return" d={`M16 ${bottom - 5}h-6q-5 0 -5 -5V${top + 10}q0 -5 5 -5h8`} marker-end="url(#head)" />
      </g>
    );
  }

  /** They take the clicks. */
  bands(): JSX.Element[] {
    const { timeline, shown, current, onSelect } = this.chart;
    return this.stepRows().map((row) => (
      // biome-ignore lint/a11y/noStaticElementInteractions: the keys, the buttons and the slider reach every step too
      <rect
        key={row}
        class={shown[row] === current ? "band current" : "band"}
        data-step={shown[row]}
        y={this.middleOf(row) - ROW / 2}
        width={this.columns.width}
        height={ROW}
        onClick={() => onSelect(shown[row])}
      >
        <title>
          {timeline
            .step(shown[row])
            ?.actions.map(({ text }) => text)
            .join("\n") ?? "start"}
        </title>
      </rect>
    ));
  }

  lifelines(): JSX.Element[] {
    const { timeline, shown } = this.chart;
    const isAlive = (lane: number, row: number): boolean =>
      timeline.placeOf(lane, shown[Math.max(0, Math.min(row, shown.length - 1))]) !== undefined;
    return timeline.order.map((lane) => {
      const stretches = range(this.first, this.end + 1)
        .filter((row) => isAlive(lane, row - 1))
        .map((row) => `M${this.columns.centreOf(lane)} ${this.middleOf(row - 1)}v${ROW}`);
      return <path key={lane} class={`lifeline ${hueOf(timeline.recording.lanes[lane])}`} d={stretches.join("")} />;
    });
  }

  private arrow({ from, to, sent, received }: Arrow): JSX.Element {
    const [tail, target] = [this.dotOf(from, sent), this.dotOf(to, received)];
    const bend = { x: tail.x + 1.5 * ROW, y: (tail.y + target.y) / 2 };
    const head = shortOf(target, from === to ? bend : tail, DOT.radius);
    return (
      <path
        class={`arrow ${hueOf(this.chart.timeline.recording.lanes[from])} ${this.tense(received)}`}
        d={`M${tail.x} ${tail.y}${from === to ? `Q${bend.x} ${bend.y} ` : "L"}${head.x} ${head.y}`}
        data-from={sent}
        data-to={received}
        marker-end="url(#head)"
      />
    );
  }

  arrows(): JSX.Element[] {
    const { timeline, shown } = this.chart;
    const [top, bottom] = [shown[this.first] ?? timeline.length, shown[this.end - 1] ?? timeline.length];
    let passing = 0;
    const isDrawn = ({ sent, received }: Arrow): boolean =>
      sent <= bottom && received >= top && (sent >= top || received <= bottom || passing++ < MOST_PASSING_ARROWS);
    return timeline.arrows.filter(isDrawn).map((arrow) => this.arrow(arrow));
  }

  /** It stands beside the dot, on the side to which the message goes. */
  private messageLabel({ lane, text }: RecordedAction, number: number): JSX.Element {
    const { columns } = this;
    const { x, y } = this.dotOf(lane, number);
    const receiver = this.chart.timeline.receivers.get(number);
    const [leftRoom, rightRoom] = [x - columns.gutter, columns.width - columns.notesWidth - x];
    const goesLeft = receiver === undefined ? widthOf(text) > rightRoom && leftRoom > rightRoom : columns.centreOf(receiver) < x;
    return (
      <text class={goesLeft ? "leftward" : "rightward"} x={x + (goesLeft ? -8 : 8)} y={y - DOT.drop - 4}>
        {fitted(text, goesLeft ? leftRoom : rightRoom)}
      </text>
    );
  }

  /** The arrow tells what a receive got, unless the send is not in the recording. */
  private action(action: RecordedAction, { deliveries }: RecordedStep, number: number): JSX.Element {
    const { timeline } = this.chart;
    const { x, y } = this.dotOf(action.lane, number);
    const fails = number === timeline.length && timeline.recording.ending.failsLastStep;
    const look = `${hueOf(timeline.recording.lanes[action.lane])} ${fails ? "fault" : ""}`;
    if (action.kind === "local") return this.box({ x, y: y - DOT.drop }, action.text, this.columns.widestBox, look);
    return (
      <g class={`message ${look}`}>
        <circle class={action.kind} cx={x} cy={y} r={DOT.radius} />
        {(action.kind === "send" || deliveries.length === 0) && this.messageLabel(action, number)}
      </g>
    );
  }

  private note(step: RecordedStep, y: number): JSX.Element {
    const { notes, notesWidth } = this.columns;
    return (
      <text class={step.output ? "note printed" : "note"} x={notes + 8} y={y}>
        {fitted(noteOn(step, this.chart.timeline.recording), notesWidth)}
      </text>
    );
  }

  steps(): JSX.Element[] {
    const { timeline, shown } = this.chart;
    return this.stepRows().map((row) => {
      const [number, y] = [shown[row], this.middleOf(row)];
      const step = timeline.step(number);
      return (
        <g key={row} class={`step ${this.tense(number)}`}>
          {step?.actions.map((action) => this.action(action, step, number))}
          {step && this.columns.notesWidth > 0 && this.note(step, y)}
        </g>
      );
    });
  }

  /** They stay in sight when the chart is scrolled sideways by `left`. */
  numbers(left: number): JSX.Element {
    const { timeline, shown } = this.chart;
    const { gutter } = this.columns;
    return (
      <g class="numbers" transform={`translate(${left})`}>
        {left > 0 && <rect width={gutter} height="100%" />}
        {range(this.first, this.end).map((row) => (
          <text
            key={row}
            class={`number ${this.tense(shown[row] ?? timeline.length)}`}
            x={gutter - (row < shown.length ? 6 : 2)}
            y={this.middleOf(row)}
          >
            {row < shown.length ? grouped(timeline.recording.skipped + shown[row]) : "stuck"}
          </text>
        ))}
      </g>
    );
  }

  stuck(): JSX.Element {
    const { timeline, shown } = this.chart;
    const y = this.middleOf(shown.length);
    const boxes = timeline.recording.ending.stuck.map(({ lane, text }) =>
      this.box({ x: this.columns.centreOf(lane), y }, text, this.columns.spacing - 4, "fault stuck"),
    );
    return <g class={this.tense(timeline.length)}>{boxes}</g>;
  }
}

export function Chart(props: ChartProps): JSX.Element {
  const { timeline, shown, current } = props;
  const { recording, order } = timeline;
  const count = shown.length + Number(recording.ending.stuck.length > 0);
  const { scroller, first, end, width, left } = useRows(count, ROW, lastUpTo(shown, current), HEADING);
  const columns = useMemo(() => new Columns(recording, order, width), [timeline, width]);
  const drawing = new Drawing(props, columns, first, end);

  useLayoutEffect(() => {
    const lane = timeline.step(current)?.actions[0].lane;
    if (lane === undefined || !scroller.current) return;
    const [centre, half] = [columns.centreOf(lane), columns.widestBox / 2];
    scroller.current.scrollLeft = Math.min(
      centre - half - columns.gutter,
      Math.max(centre + half - width, scroller.current.scrollLeft),
    );
  }, [current, columns]);

  return (
    <div class="chart" ref={scroller}>
      <div class="lane-names" style={{ width: `${columns.width}px`, height: `${HEADING}px` }}>
        {order.map((lane) => (
          <div key={lane} style={{ left: `${columns.centreOf(lane)}px`, maxWidth: `${columns.spacing - 2}px` }}>
            <ProcessChip {...recording.lanes[lane]} />
          </div>
        ))}
      </div>
      <div class="sheet" style={{ height: `${count * ROW + 6}px` }}>
        <svg
          width={columns.width}
          height={(end - first) * ROW + 6}
          style={{ top: `${first * ROW}px` }}
          role="img"
          aria-label="Message sequence chart"
        >
          <defs>
            <marker
              id="head"
              viewBox="0 0 10 8"
              refX={9}
              refY={4}
              markerWidth={10}
              markerHeight={8}
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0 0L10 4L0 8z" />
            </marker>
          </defs>
          {drawing.cycle()}
          <g>{drawing.bands()}</g>
          <g>{drawing.lifelines()}</g>
          <g>{drawing.arrows()}</g>
          <g>{drawing.steps()}</g>
          {end > shown.length && drawing.stuck()}
          {drawing.numbers(left)}
        </svg>
      </div>
    </div>
  );
}
