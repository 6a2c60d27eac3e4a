// One run: the controls, and the panes that follow the current step.
import type { ComponentChildren, JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { counted, grouped, processLabel } from "../promela/interpreter/wording.js";
import type { Recording } from "../report/page/data.js";
import type { SourceFile } from "../text/source.js";
import { Chart } from "./chart.js";
import { GoToStep, LaneMenu, StepButtons } from "./controls.js";
import { lastUpTo } from "./history.js";
import { useKeys } from "./keys.js";
import { Output } from "./output.js";
import { Scroller } from "./scroller.js";
import { Source } from "./source.js";
import { State } from "./state.js";
import { type Cursor, Timeline } from "./timeline.js";

function cycleText({ cycleStart, skipped, steps }: Recording): string | undefined {
  if (cycleStart === undefined) return undefined;
  if (cycleStart === steps.length) return "Its last state then lasts for ever.";
  const [from, to] = [cycleStart + 1, steps.length].map((step) => grouped(skipped + step));
  return from === to ? `Step ${from} repeats for ever.` : `Steps ${from} to ${to} repeat for ever.`;
}

function Ending({ recording, check }: Pick<RunProps, "recording" | "check">): JSX.Element {
  const { ending, skipped } = recording;
  const cycle = cycleText(recording);
  return (
    <footer class={ending.isViolation ? "ending violation" : "ending"}>
      <Scroller>
        <code class="check">{check}</code> <strong>{ending.title}:</strong> {ending.message}.{" "}
        {cycle && <span class="cycle-text">{cycle}</span>}
        {skipped > 0 && ` The first ${counted(skipped, "step")} are left out.`}
        {ending.remarks.map((remark) => (
          <p key={remark}>{remark}</p>
        ))}
        {ending.details.length > 0 && <pre>{ending.details.join("\n")}</pre>}
      </Scroller>
    </footer>
  );
}

/** The current step has a row even if the filters leave it out. */
function withStep(steps: readonly number[], step: number): readonly number[] {
  const before = lastUpTo(steps, step);
  return steps[before] === step ? steps : steps.toSpliced(before + 1, 0, step);
}

export interface RunProps {
  readonly recording: Recording;
  /** Names the run in its footer. */
  readonly check: string;
  readonly files: readonly SourceFile[];
  /** Goes below the chart. It is given the number of the current step. */
  readonly extra?: (step: number) => ComponentChildren;
}

export function Run({ recording, check, files, extra }: RunProps): JSX.Element {
  const [expands, setExpands] = useState(recording.isSimulation === true);
  const timeline = useMemo(() => new Timeline(recording, !expands), [recording, expands]);
  const [causesOnly, setCausesOnly] = useState(false);
  const [messagesOnly, setMessagesOnly] = useState(false);
  const [hidden, setHidden] = useState<ReadonlySet<string>>(new Set());
  const lanes = useMemo(
    () => timeline.order.filter((lane) => !hidden.has(processLabel(recording.lanes[lane]))),
    [timeline, hidden],
  );
  const filtered = useMemo(
    () => timeline.stepsOf(lanes, messagesOnly && timeline.hasMessages, causesOnly),
    [lanes, messagesOnly, causesOnly],
  );

  // A run opens at its end, where the violation is.
  const atEnd = useMemo((): Cursor => ({ timeline, step: timeline.length }), [timeline]);
  const [chosen, choose] = useState(atEnd);
  const orEnd = (last: Cursor): Cursor => (last.timeline.recording === recording ? { timeline, step: last.step } : atEnd);
  const cursor = useMemo(() => orEnd(chosen), [chosen, timeline]);
  const { step: current } = cursor;
  const shown = useMemo(() => withStep(filtered, current), [filtered, current]);
  const select = (step: number): void => choose({ timeline, step });
  const move = (rows: number): void =>
    choose((last) => {
      const { step } = orEnd(last);
      const from = rows > 0 ? lastUpTo(filtered, step) : lastUpTo(filtered, step - 1) + 1;
      return { timeline, step: filtered[Math.max(0, Math.min(filtered.length - 1, from + rows))] };
    });
  useKeys(move);

  const { skipped, cycleStart = -1 } = recording;
  return (
    <div class="run">
      <section class="pane steps" aria-label="Steps">
        <header class="controls">
          <div class="position">
            <StepButtons onMove={move} />
            <input
              type="range"
              aria-label="Step"
              max={filtered.length - 1}
              value={lastUpTo(filtered, current)}
              onInput={({ currentTarget }) => select(filtered[currentTarget.valueAsNumber])}
            />
            <output>
              Step {grouped(skipped + current)} of {grouped(skipped + timeline.length)}
            </output>
          </div>
          <GoToStep timeline={timeline} onSelect={select} />
          {cycleStart >= 0 && cycleStart < timeline.length && (
            <button type="button" class="to-cycle" onClick={() => select(cycleStart)}>
              Go to the cycle
            </button>
          )}
          {timeline.hasMessages && (
            <label>
              <input type="checkbox" checked={messagesOnly} onChange={() => setMessagesOnly(!messagesOnly)} /> Messages only
            </label>
          )}
          {timeline.hasAtomics && (
            <label title="A row for each statement of an atomic">
              <input type="checkbox" checked={expands} onChange={() => setExpands(!expands)} /> Expand atomics
            </label>
          )}
          {recording.causes && (
            <label title="The end of the run, and the steps that it depends on">
              <input type="checkbox" checked={causesOnly} onChange={() => setCausesOnly(!causesOnly)} /> Causes only
            </label>
          )}
          {(timeline.order.length > 1 || lanes.length === 0) && (
            <LaneMenu timeline={timeline} hidden={hidden} onHide={setHidden} />
          )}
        </header>
        <Chart cursor={cursor} lanes={lanes} shown={shown} onSelect={select} />
        <Ending recording={recording} check={check} />
        {extra?.(skipped + current)}
      </section>
      <div class="side">
        <Source files={files} cursor={cursor} />
        <div class="values">
          <State cursor={cursor} previous={shown[lastUpTo(shown, current) - 1] ?? 0} onSelect={select} />
          <Output cursor={cursor} />
        </div>
      </div>
    </div>
  );
}
