// The part of a pane that scrolls.
import type { ComponentChildren, JSX, RefObject } from "preact";

const MARGIN = 4;

interface ScrollerProps {
  readonly class?: string;
  readonly scroller?: RefObject<HTMLDivElement | null>;
  readonly children: ComponentChildren;
}

export function Scroller({ class: kind = "", scroller, children }: ScrollerProps): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys scroll what has the focus
    <div class={`scroller ${kind}`} ref={scroller} tabIndex={0}>
      {children}
    </div>
  );
}

/** How far to scroll for a stretch to be within `size`. Its start wins if it is too long. */
export function distanceTo(start: number, end: number, size: number): number {
  return Math.min(start, Math.max(0, end - size));
}

/** Brings what matches `selector` into view, from its first on. Unlike `scrollIntoView`, it moves nothing around the pane. */
export function reveal(scroller: HTMLElement | null, selector: string): void {
  const found = [...(scroller?.querySelectorAll(selector) ?? [])];
  if (!scroller || found.length === 0) return;
  const [frame, first, last] = [scroller, found[0], found[found.length - 1]].map((each) => each.getBoundingClientRect());
  scroller.scrollBy(
    distanceTo(first.left - frame.left - MARGIN, first.right - frame.left + MARGIN, scroller.clientWidth),
    distanceTo(first.top - frame.top - MARGIN, last.bottom - frame.top + MARGIN, scroller.clientHeight),
  );
}
