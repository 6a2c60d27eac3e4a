// What the run has printed up to the current step.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { counted, grouped } from "../promela/interpreter/wording.js";
import { Printout } from "./printout.js";
import { useRows } from "./rows.js";
import { Scroller } from "./scroller.js";
import type { Cursor } from "./timeline.js";

const LINE = 18;
/** Browsers cannot scroll through many more. */
const MOST_LINES = 500_000;
/** Drawn on each side of those in sight, so that a short output can be selected and searched whole. */
const SPARE_LINES = 200;

function Lines({ printout, cursor }: { readonly printout: Printout; readonly cursor: Cursor }): JSX.Element {
  const total = printout.linesAfter(cursor.step);
  const count = Math.min(total, MOST_LINES);
  const skipped = total - count;
  const { scroller, first, end } = useRows({ count, rowHeight: LINE, focus: count, cue: cursor, spare: SPARE_LINES });
  return (
    <section class="pane output" aria-label="Output">
      <header>
        Output{total > 0 && `, ${counted(total, "line")}`}
        {skipped > 0 && `; go to an earlier step for the first ${grouped(skipped)}`}
      </header>
      <Scroller scroller={scroller}>
        <pre style={{ paddingTop: `${first * LINE}px`, height: `${count * LINE}px`, lineHeight: `${LINE}px` }}>
          {printout.text(cursor.step, skipped + first, skipped + end)}
        </pre>
      </Scroller>
    </section>
  );
}

export function Output({ cursor }: { readonly cursor: Cursor }): JSX.Element | null {
  const printout = useMemo(() => new Printout(cursor.timeline), [cursor.timeline]);
  return printout.isEmpty ? null : <Lines printout={printout} cursor={cursor} />;
}
