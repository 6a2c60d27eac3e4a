// The controls above the chart.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { processLabel } from "../promela/interpreter/wording.js";
import { KEY_MOVES } from "./keys.js";
import { ProcessChip } from "./lanes.js";
import type { Timeline } from "./timeline.js";

const BUTTONS = [
  { key: "Home", label: "First step", icon: "M3 3h2v10H3zM13 3v10L6 8z" },
  { key: "ArrowLeft", label: "Previous step", icon: "M11 3v10L4 8z" },
  { key: "ArrowRight", label: "Next step", icon: "M5 3v10l7-5z" },
  { key: "End", label: "Last step", icon: "M11 3h2v10h-2zM3 3v10l7-5z" },
];

export function StepButtons({ onMove }: { readonly onMove: (rows: number) => void }): JSX.Element {
  return (
    <div class="buttons">
      {BUTTONS.map(({ key, label, icon }) => (
        <button
          key={key}
          type="button"
          aria-label={label}
          title={`${label} (${key.replace("Arrow", "")})`}
          onClick={() => onMove(KEY_MOVES[key])}
        >
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d={icon} />
          </svg>
        </button>
      ))}
    </div>
  );
}

interface GoToStepProps {
  readonly timeline: Timeline;
  readonly onSelect: (step: number) => void;
}

/** The browser refuses a number that is no step of the page, and says why. */
export function GoToStep({ timeline, onSelect }: GoToStepProps): JSX.Element {
  const { skipped } = timeline.recording;
  const field = useRef<HTMLInputElement>(null);
  const go = (event: Event): void => {
    event.preventDefault();
    if (!field.current?.value) return;
    onSelect(field.current.valueAsNumber - skipped);
    field.current.value = "";
    // The arrow keys then step, where they would have changed the number.
    field.current.closest(".steps")?.querySelector<HTMLElement>(".chart")?.focus({ preventScroll: true });
  };
  return (
    <form onSubmit={go}>
      <input
        ref={field}
        type="number"
        aria-label="Go to step"
        placeholder="Go to step"
        min={skipped}
        max={skipped + timeline.length}
      />
    </form>
  );
}

interface LaneMenuProps {
  readonly timeline: Timeline;
  /** The labels of processes. */
  readonly hidden: ReadonlySet<string>;
  readonly onHide: (hidden: ReadonlySet<string>) => void;
}

export function LaneMenu({ timeline, hidden, onHide }: LaneMenuProps): JSX.Element {
  const { order, recording, activeLanes } = timeline;
  const labelOf = (lane: number): string => processLabel(recording.lanes[lane]);
  const showOnly = (isShown: (lane: number) => boolean): void =>
    onHide(new Set(order.filter((lane) => !isShown(lane)).map(labelOf)));
  const isShown = (lane: number): boolean => !hidden.has(labelOf(lane));
  const count = order.filter(isShown).length;
  const menu = useRef<HTMLDetailsElement>(null);
  useLayoutEffect(() => {
    const close = (event: Event): void => {
      const closes = event instanceof KeyboardEvent ? event.key === "Escape" : !menu.current?.contains(event.target as Node);
      if (!closes || !menu.current?.open) return;
      if (menu.current.contains(document.activeElement)) menu.current.querySelector("summary")?.focus();
      menu.current.open = false;
    };
    const listening = new AbortController();
    for (const type of ["pointerdown", "keydown"]) document.addEventListener(type, close, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return (
    <details class="lane-menu" ref={menu}>
      <summary class={count < order.length ? "filtered" : ""}>
        {count < order.length ? `Lanes: ${count} of ${order.length}` : "Lanes"}
      </summary>
      <div>
        <p>
          <button type="button" onClick={() => showOnly(() => true)}>
            All
          </button>
          <button type="button" onClick={() => showOnly((lane) => activeLanes.has(lane))}>
            Those that move
          </button>
          <button type="button" onClick={() => showOnly(() => false)}>
            None
          </button>
        </p>
        {order.map((lane) => (
          <label key={lane}>
            <input
              type="checkbox"
              checked={isShown(lane)}
              onChange={() => showOnly((each) => isShown(each) !== (each === lane))}
            />{" "}
            <ProcessChip {...recording.lanes[lane]} />
          </label>
        ))}
      </div>
    </details>
  );
}
