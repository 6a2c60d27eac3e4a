// Long lists draw only the rows that are in sight.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const SPARE_ROWS = 6;

export interface Rows {
  /** For the element that scrolls. */
  readonly scroller: RefObject<HTMLDivElement | null>;
  readonly first: number;
  readonly end: number;
  readonly width: number;
  /** How far it is scrolled sideways. */
  readonly left: number;
}

interface RowOptions {
  readonly count: number;
  readonly rowHeight: number;
  /** The row to keep in sight. */
  readonly focus: number;
  /** Whenever this changes, the list scrolls back to the focus. */
  readonly cue: unknown;
  /** The height of a heading that covers the top. */
  readonly inset?: number;
  /** How many rows to draw on each side of those in sight. */
  readonly spare?: number;
}

export function useRows({ count, rowHeight, focus, cue, inset = 0, spare = SPARE_ROWS }: RowOptions): Rows {
  const scroller = useRef<HTMLDivElement>(null);
  const [sight, setSight] = useState({ top: 0, left: 0, height: 0, width: 0 });
  const measure = ({ scrollTop, scrollLeft, clientHeight, clientWidth }: HTMLElement): void =>
    setSight({ top: scrollTop, left: scrollLeft, height: clientHeight, width: clientWidth });

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return undefined;
    const observer = new ResizeObserver(() => measure(element));
    observer.observe(element);
    element.addEventListener("scroll", () => measure(element));
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const room = element.clientHeight - inset - rowHeight;
    const margin = Math.min(2 * rowHeight, room / 2);
    const offset = focus * rowHeight - element.scrollTop;
    const isFar = offset < -rowHeight || offset > room + rowHeight;
    element.scrollTop += offset - (isFar ? room / 2 : Math.max(margin, Math.min(offset, room - margin)));
    measure(element);
  }, [focus, count, cue, sight.height]);

  const first = Math.max(0, Math.min(count - 1, Math.floor(sight.top / rowHeight)) - spare);
  const end = Math.min(count, Math.ceil((sight.top + sight.height) / rowHeight) + spare);
  return { scroller, first, end: Math.max(first, end), width: sight.width, left: sight.left };
}

export function range(first: number, end: number): number[] {
  return Array.from({ length: end - first }, (_, index) => first + index);
}
