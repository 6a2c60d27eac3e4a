// One run: the controls, and the panes that follow the current step.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { counted, grouped } from "../promela/interpreter/wording.js";
import type { Recording } from "../report/page/data.js";
import type { SourceFile } from "../text/source.js";
import { Chart } from "./chart.js";
import { Source } from "./source.js";
import { State } from "./state.js";
import { lastUpTo, Timeline } from "./timeline.js";

/** In rows. */
const KEY_MOVES: Readonly<Record<string, number>> = {
  ArrowRight: 1,
  ArrowDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  PageDown: 20,
  PageUp: -20,
  End: Number.POSITIVE_INFINITY,
  Home: Number.NEGATIVE_INFINITY,
};

const BUTTONS = [
  { key: "Home", label: "First step", icon: "M3 3h2v10H3zM13 3v10L6 8z" },
  { key: "ArrowLeft", label: "Previous step", icon: "M11 3v10L4 8z" },
  { key: "ArrowRight", label: "Next step", icon: "M5 3v10l7-5z" },
  { key: "End", label: "Last step", icon: "M11 3h2v10h-2zM3 3v10l7-5z" },
];

const MOST_OUTPUT_STEPS = 50;

function isForUs({ target, ctrlKey, altKey, metaKey }: KeyboardEvent): boolean {
  const isTyping =
    target instanceof Element && target.closest("input:not([type=checkbox], [type=range]), select, [contenteditable]");
  return !(isTyping || ctrlKey || altKey || metaKey);
}

function cycleText({ cycleStart, skipped, steps }: Recording): string | undefined {
  if (cycleStart === undefined) return undefined;
  if (cycleStart === steps.length) return "Its last state then lasts for ever.";
  const [from, to] = [cycleStart + 1, steps.length].map((step) => grouped(skipped + step));
  return from === to ? `Step ${from} repeats for ever.` : `Steps ${from} to ${to} repeat for ever.`;
}

function Ending({ recording }: { readonly recording: Recording }): JSX.Element {
  const { ending, skipped } = recording;
  const cycle = cycleText(recording);
  return (
    <footer class={ending.isViolation ? "ending violation" : "ending"}>
      <strong>{ending.title}:</strong> {ending.message}. {cycle && <span class="cycle-text">{cycle}</span>}
      {skipped > 0 && ` The first ${counted(skipped, "step")} are left out.`}
      {ending.remarks.map((remark) => (
        <p key={remark}>{remark}</p>
      ))}
      {ending.details.length > 0 && <pre>{ending.details.join("\n")}</pre>}
    </footer>
  );
}

function Output({ timeline, current }: { readonly timeline: Timeline; readonly current: number }): JSX.Element | null {
  const printing = useMemo(() => timeline.shownSteps(false).filter((number) => timeline.step(number)?.output), [timeline]);
  if (printing.length === 0) return null;
  const end = lastUpTo(printing, current) + 1;
  const texts = printing.slice(Math.max(0, end - MOST_OUTPUT_STEPS), end).map((number) => timeline.step(number)?.output);
  return (
    <section class="pane output" aria-label="Output">
      <header>Output</header>
      <div>
        <pre>{texts.join("")}</pre>
      </div>
    </section>
  );
}

export interface RunProps {
  readonly recording: Recording;
  readonly files: readonly SourceFile[];
  /** Goes below the chart. It is given the number of the current step. */
  readonly extra?: (step: number) => ComponentChildren;
}

export function Run({ recording, files, extra }: RunProps): JSX.Element {
  const timeline = useMemo(() => new Timeline(recording), [recording]);
  const [messagesOnly, setMessagesOnly] = useState(false);
  const shown = useMemo(() => timeline.shownSteps(messagesOnly), [timeline, messagesOnly]);
  // A run opens at its end, where the violation is.
  const [chosen, choose] = useState({ timeline, step: timeline.length });
  const rowOf = (choice: typeof chosen): number => lastUpTo(shown, choice.timeline === timeline ? choice.step : timeline.length);
  const row = rowOf(chosen);
  const current = shown[row];
  const select = (step: number): void => choose({ timeline, step });
  const move = (rows: number): void =>
    choose((last) => ({ timeline, step: shown[Math.max(0, Math.min(shown.length - 1, rowOf(last) + rows))] }));

  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (!(event.key in KEY_MOVES && isForUs(event))) return;
      event.preventDefault();
      move(KEY_MOVES[event.key]);
    };
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, [shown]);

  const { skipped, cycleStart = -1 } = recording;
  return (
    <div class="run">
      <section class="pane steps" aria-label="Steps">
        <header class="controls">
          <div class="buttons">
            {BUTTONS.map(({ key, label, icon }) => (
              <button
                key={key}
                type="button"
                aria-label={label}
                title={`${label} (${key.replace("Arrow", "")})`}
                onClick={() => move(KEY_MOVES[key])}
              >
                <svg viewBox="0 0 16 16" aria-hidden="true">
                  <path d={icon} />
                </svg>
              </button>
            ))}
          </div>
          <input
            type="range"
            aria-label="Step"
            max={shown.length - 1}
            value={row}
            onInput={({ currentTarget }) => select(shown[currentTarget.valueAsNumber])}
          />
          <output>
            Step {grouped(skipped + current)} of {grouped(skipped + timeline.length)}
          </output>
          {cycleStart >= 0 && cycleStart < timeline.length && (
            <button type="button" class="to-cycle" onClick={() => select(cycleStart)}>
              Go to the cycle
            </button>
          )}
          {(timeline.arrows.length > 0 || messagesOnly) && (
            <label>
              <input type="checkbox" checked={messagesOnly} onChange={() => setMessagesOnly(!messagesOnly)} /> Messages only
            </label>
          )}
        </header>
        <Chart timeline={timeline} shown={shown} current={current} onSelect={select} />
        <Ending recording={recording} />
        {extra?.(skipped + current)}
      </section>
      <div class="side">
        <Source files={files} timeline={timeline} current={current} />
        <div class="values">
          <State timeline={timeline} current={current} previous={shown[row - 1] ?? 0} />
          <Output timeline={timeline} current={current} />
        </div>
      </div>
    </div>
  );
}
