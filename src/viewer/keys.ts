// The keys move through the run, unless the focus is in a field, or in a pane that they can scroll.
import { useLayoutEffect } from "preact/hooks";
import { ROW } from "./chart-geometry.js";

/** In rows. */
export const KEY_MOVES: Readonly<Record<string, number>> = {
  ArrowRight: 1,
  ArrowDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  PageDown: 20,
  PageUp: -20,
  End: Number.MAX_SAFE_INTEGER,
  Home: Number.MIN_SAFE_INTEGER,
};

const FIELDS = "input:not([type=checkbox], [type=range]), select, textarea, [contenteditable], dialog";

function isSideways(key: string): boolean {
  return key === "ArrowLeft" || key === "ArrowRight";
}

/** Whether the browser would scroll this element or one around it. The chart and its controls always step. */
function scrolls(element: Element | null, key: string): boolean {
  if (!element || element === document.body || element.matches(".chart, .controls")) return false;
  const { overflowX, overflowY } = getComputedStyle(element);
  const overflows = isSideways(key)
    ? overflowX === "auto" && element.scrollWidth > element.clientWidth
    : overflowY === "auto" && element.scrollHeight > element.clientHeight;
  return overflows || scrolls(element.parentElement, key);
}

/** With Shift, they scroll the chart and leave the step alone. */
export function useKeys(move: (rows: number) => void): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const { key, target, ctrlKey, altKey, metaKey, shiftKey, defaultPrevented } = event;
      if (!(key in KEY_MOVES) || ctrlKey || altKey || metaKey || defaultPrevented) return;
      if (target instanceof Element && (target.closest(FIELDS) || scrolls(target, key))) return;
      event.preventDefault();
      const chart = document.querySelector(".chart");
      if (!shiftKey || !chart) move(KEY_MOVES[key]);
      else if (isSideways(key)) chart.scrollLeft += KEY_MOVES[key] * 3 * ROW;
      else chart.scrollTop = Math.max(0, Math.min(chart.scrollHeight, chart.scrollTop + KEY_MOVES[key] * ROW));
    };
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, [move]);
}
