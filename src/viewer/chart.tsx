// The message sequence chart: a lifeline for each process, a row for each step, and an arrow for each message.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { grouped } from "../promela/interpreter/wording.js";
import type { RecordedAction, RecordedStep } from "../report/page/data.js";
import { BOX_HEIGHT, Columns, charactersIn, DOT, fitted, HEADING, type Point, ROW, shortOf, widthOf } from "./chart-geometry.js";
import { lastUpTo } from "./history.js";
import { hueOf, ProcessChip } from "./lanes.js";
import { effectsOf, noteOn, tooltipOn } from "./notes.js";
import { range, useRows } from "./rows.js";
import { distanceTo, Scroller } from "./scroller.js";
import type { Arrow, Cursor, Timeline } from "./timeline.js";

/** Long channels can keep thousands of messages in flight past the rows in sight. */
const MOST_PASSING_ARROWS = 100;

interface ChartProps {
  readonly cursor: Cursor;
  /** Those that are not hidden, from left to right. */
  readonly lanes: readonly number[];
  /** The step of each row. */
  readonly shown: readonly number[];
  readonly onSelect: (step: number) => void;
}

/** The rows from `first` up to `end`. Heights count from the first, as SVG is not exact in the millions. */
class Drawing {
  constructor(
    private readonly chart: ChartProps & { readonly timeline: Timeline; readonly current: number },
    private readonly columns: Columns,
    private readonly first: number,
    private readonly end: number,
    /** How far the chart is scrolled sideways. */
    private readonly left: number,
  ) {}

  private middleOf(row: number): number {
    return (row - this.first + 0.5) * ROW;
  }

  private stepRows(): number[] {
    return range(this.first, Math.max(this.first, Math.min(this.end, this.chart.shown.length)));
  }

  private notesStart(): number {
    return this.left + this.columns.gutter + this.columns.window;
  }

  private isInSight(lane: number): boolean {
    const x = this.columns.centreOf(lane);
    return this.columns.has(lane) && x >= this.left + this.columns.gutter && x <= this.notesStart();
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
        <path
          class="return"
          d={`M${this.left + 16} ${bottom - 5}h-6q-5 0 -5 -5V${top + 10}q0 -5 5 -5h8`}
          marker-end="url(#head)"
        />
      </g>
    );
  }

  /** A rectangle behind each row, for its clicks and its tooltip. */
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
        <title>{tooltipOn(timeline, shown[row])}</title>
      </rect>
    ));
  }

  lifelines(): JSX.Element[] {
    const { timeline, shown, lanes } = this.chart;
    const isAlive = (lane: number, row: number): boolean =>
      timeline.placeOf(lane, shown[Math.max(0, Math.min(row, shown.length - 1))]) !== undefined;
    return lanes
      .filter((lane) => this.isInSight(lane))
      .map((lane) => {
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
    const isDrawn = ({ from, to, sent, received }: Arrow): boolean =>
      sent <= bottom &&
      received >= top &&
      this.columns.has(from) &&
      this.columns.has(to) &&
      (sent >= top || received <= bottom || passing++ < MOST_PASSING_ARROWS);
    return timeline.arrows.filter(isDrawn).map((arrow) => this.arrow(arrow));
  }

  /** Which way a label goes from its dot: a send's along its arrow, and a receive's away from it. Zero if there is no arrow. */
  private sideOf({ lane, kind }: RecordedAction, { deliveries }: RecordedStep, number: number): number {
    const other = kind === "send" ? this.chart.timeline.receivers.get(number) : deliveries.find(({ to }) => to === lane)?.from;
    if (other === undefined || !this.columns.has(other)) return 0;
    return Math.sign(this.columns.centreOf(other) - this.columns.centreOf(lane)) * (kind === "send" ? 1 : -1);
  }

  private messageLabel(action: RecordedAction, step: RecordedStep, number: number): JSX.Element {
    const { columns } = this;
    const { x, y } = this.dotOf(action.lane, number);
    const side = this.sideOf(action, step, number) || 1;
    const roomOn = (way: number): number => (way < 0 ? x - this.left - columns.gutter : this.notesStart() - x);
    // In a rendezvous, the other side of the dot is the partner's.
    const partner = step.actions.find(({ lane }) => lane !== action.lane && columns.has(lane));
    const turns = !partner && widthOf(action.text) > roomOn(side) && roomOn(-side) > roomOn(side);
    const way = turns ? -side : side;
    const toPartner = partner && action.kind === "send" ? Math.abs(columns.centreOf(partner.lane) - x) + 8 : roomOn(way);
    return (
      <text class={way < 0 ? "leftward" : "rightward"} x={x + 8 * way} y={y - DOT.drop - 4}>
        {fitted(action.text, Math.min(toPartner, roomOn(way)))}
      </text>
    );
  }

  private action(action: RecordedAction, step: RecordedStep, number: number): JSX.Element {
    const { timeline } = this.chart;
    const { x, y } = this.dotOf(action.lane, number);
    const fails = number === timeline.length && timeline.recording.ending.failsLastStep;
    const look = `${hueOf(timeline.recording.lanes[action.lane])} ${fails ? "fault" : ""}`;
    if (action.kind === "local") return this.box({ x, y: y - DOT.drop }, action.text, this.columns.widestBox, look);
    return (
      <g class={`message ${look}`}>
        <circle class={action.kind} cx={x} cy={y} r={DOT.radius} />
        {this.isInSight(action.lane) && this.messageLabel(action, step, number)}
      </g>
    );
  }

  notes(): JSX.Element[] {
    const { timeline, shown } = this.chart;
    return this.stepRows().flatMap((row) => {
      const step = timeline.step(shown[row]);
      if (!step || this.columns.notesWidth === 0) return [];
      const kind = `note ${step.output.trim() ? "printed" : ""} ${this.tense(shown[row])}`;
      return (
        <text key={row} class={kind} x={this.notesStart() + 8} y={this.middleOf(row)}>
          {noteOn(step, timeline.recording, charactersIn(this.columns.notesWidth))}
        </text>
      );
    });
  }

  steps(): JSX.Element[] {
    const { timeline, shown } = this.chart;
    return this.stepRows().map((row) => {
      const number = shown[row];
      const step = timeline.step(number);
      return (
        <g key={row} class={`step ${this.tense(number)}`}>
          {step?.actions.filter(({ lane }) => this.columns.has(lane)).map((action) => this.action(action, step, number))}
        </g>
      );
    });
  }

  numbers(): JSX.Element {
    const { timeline, shown } = this.chart;
    const { gutter } = this.columns;
    return (
      <g class="numbers" transform={`translate(${this.left})`}>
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
    const boxes = timeline.recording.ending.stuck
      .filter(({ lane }) => this.columns.has(lane))
      .map(({ lane, text }) => this.box({ x: this.columns.centreOf(lane), y }, text, this.columns.spacing - 4, "fault stuck"));
    return <g class={this.tense(timeline.length)}>{boxes}</g>;
  }
}

function captionOf({ timeline, step: number }: Cursor): string {
  const step = timeline.step(number);
  if (!step) return "";
  const effects = effectsOf(step, timeline.recording).join(", ") || "no variable changes";
  return `Step ${grouped(timeline.recording.skipped + number)}: ${effects}`;
}

export function Chart(props: ChartProps): JSX.Element {
  const { cursor, lanes, shown } = props;
  const { timeline, step: current } = cursor;
  const { recording } = timeline;
  const count = shown.length + Number(recording.ending.stuck.length > 0);
  const focus = lastUpTo(shown, current);
  const { scroller, first, end, width, left } = useRows({ count, rowHeight: ROW, focus, cue: cursor, inset: HEADING });
  const columns = useMemo(() => new Columns(recording, lanes, width), [lanes, width]);
  const { gutter, margin, window } = columns;
  const drawing = new Drawing({ ...props, timeline, current }, columns, first, end, left);

  // Last comes the first process of a rendezvous, so that it is in sight if both cannot be.
  useLayoutEffect(() => {
    for (const { lane } of timeline.step(current)?.actions.toReversed() ?? []) {
      if (!scroller.current || !columns.has(lane)) continue;
      const centre = columns.centreOf(lane) - gutter - scroller.current.scrollLeft;
      scroller.current.scrollLeft += distanceTo(centre - margin, centre + margin, window);
    }
  }, [cursor, columns]);

  return (
    <>
      <Scroller class="chart" scroller={scroller}>
        <div class="lane-names" style={{ width: `${columns.width}px`, height: `${HEADING}px` }}>
          <div style={{ clipPath: `inset(0 ${columns.width - left - gutter - window}px 0 ${left + gutter}px)` }}>
            {lanes.map((lane) => (
              <div key={lane} style={{ left: `${columns.centreOf(lane)}px` }}>
                <ProcessChip {...recording.lanes[lane]} room={charactersIn(columns.spacing - 2)} />
              </div>
            ))}
          </div>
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
              <clipPath id="lanes">
                <rect x={left + gutter} width={Math.max(0, window)} height="100%" />
              </clipPath>
            </defs>
            {drawing.cycle()}
            <g>{drawing.bands()}</g>
            <g clip-path="url(#lanes)">
              <g>{drawing.lifelines()}</g>
              <g>{drawing.arrows()}</g>
              <g>{drawing.steps()}</g>
              {end > shown.length && drawing.stuck()}
            </g>
            {columns.width > width && <path class="edges" d={`M${left + gutter} 0v${(end - first) * ROW}m${window} 0V0`} />}
            <g>{drawing.notes()}</g>
            {drawing.numbers()}
          </svg>
        </div>
      </Scroller>
      {columns.isCrowded && <Scroller class="caption">{captionOf(cursor)}</Scroller>}
    </>
  );
}
