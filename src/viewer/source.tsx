// The model's text, with the statement of the current step, and where each process stands after it.

import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { languageOf } from "../language/languages.js";
import { processLabel } from "../promela/interpreter/wording.js";
import { plain, plainLine } from "../report/escape.js";
import { shortLine } from "../report/style.js";
import { positionOf, type SourceFile, type Span } from "../text/source.js";
import { type Scanner, tokensOf } from "./highlight.js";
import { hueOf, ProcessChip } from "./lanes.js";
import { shortened } from "./notes.js";
import { range, useRows } from "./rows.js";
import { reveal, Scroller } from "./scroller.js";
import type { Cursor } from "./timeline.js";

const LINE = 20;
const MOST_BADGES = 6;
const MOST_NAMED = 3;
const LONGEST_LINE = 2000;
const LONGEST_CALL = 40;

interface Line extends Readonly<Scanner> {
  readonly text: string;
}

function linesOf({ path, text }: SourceFile): Line[] {
  const scanner = { inComment: false, language: languageOf(path) };
  return text.split("\n").map((whole) => {
    const line = { text: shortened(whole, LONGEST_LINE), ...scanner };
    if (whole.includes(scanner.language ? "--" : "*")) tokensOf(whole, scanner);
    return line;
  });
}

function Code({ text, ...scanner }: Line): JSX.Element {
  const tokens = tokensOf(text, scanner).map(({ text, colour }) =>
    colour ? <span class={`tok-${colour}`}>{plain(text)}</span> : plain(text),
  );
  return <code>{tokens}</code>;
}

interface SourceProps {
  readonly files: readonly SourceFile[];
  readonly cursor: Cursor;
}

interface Picked {
  readonly cursor: Cursor;
  readonly path?: string;
  readonly place?: number;
}

export function Source({ files, cursor }: SourceProps): JSX.Element {
  const { timeline, step: current } = cursor;
  const { places, lanes, ending } = timeline.recording;
  const actions = timeline.step(current)?.actions ?? [];
  const standing = timeline.liveLanes(current).map((lane) => ({ lane, place: timeline.placeOf(lane, current) }));
  // What the user picks lasts until the next step.
  const [pick, setPick] = useState<Picked>();
  const picked = pick?.cursor === cursor ? pick : undefined;
  const focus = picked?.place ?? actions[0]?.place ?? standing[0]?.place;
  const path = picked?.path ?? (focus === undefined ? undefined : places[focus].file);
  const file = files.find((each) => each.path === path) ?? files[0];
  const folder = files[0].path.replace(/[^\\/]*$/, "");
  const lines = useMemo(() => linesOf(file), [file]);
  const spanOf = (place: number): Span => ({
    ...places[place],
    file: files.find((each) => each.path === places[place].file) ?? file,
  });
  const rowOf = (place?: number): number =>
    place !== undefined && places[place].file === file.path ? positionOf(spanOf(place)).line - 1 : -1;
  const { scroller, first, end } = useRows({
    count: lines.length,
    rowHeight: LINE,
    focus: Math.max(0, rowOf(focus)),
    cue: picked ?? cursor,
  });
  const [tabs, whereabouts] = [useRef<HTMLElement>(null), useRef<HTMLElement>(null)];
  useLayoutEffect(() => {
    reveal(tabs.current, "[aria-pressed=true]");
    reveal(whereabouts.current, `[data-lane="${actions[0]?.lane}"]`);
  }, [cursor]);

  const line = (row: number): JSX.Element => {
    const actor = actions.find(({ place }) => rowOf(place) === row);
    const caller = actions.find(({ calls }) => calls?.some(({ place }) => rowOf(place) === row));
    const fails = current === timeline.length && rowOf(ending.place) === row;
    const here = standing.filter(({ place }) => rowOf(place) === row);
    const calling = caller ? `calling ${hueOf(lanes[caller.lane])}` : "";
    const kind = fails ? "failed" : actor ? `executed ${hueOf(lanes[actor.lane])}` : calling;
    return (
      <div key={row} class={`line ${kind}`} data-line={row + 1} style={{ height: `${LINE}px` }}>
        <span class="number">{row + 1}</span>
        <Code {...lines[row]} />
        <span class="standing">
          {here.slice(0, MOST_BADGES).map(({ lane }) => (
            <ProcessChip key={lane} {...lanes[lane]} brief={here.length > 1} />
          ))}
          {here.length > MOST_BADGES && (
            <span
              class="lane-name others"
              title={here
                .slice(MOST_BADGES)
                .map(({ lane }) => processLabel(lanes[lane]))
                .join(", ")}
            >
              +{here.length - MOST_BADGES}
            </span>
          )}
        </span>
      </div>
    );
  };

  return (
    <section class="pane source" aria-label="Source">
      <header class="tabs" ref={tabs}>
        {files.map((each) => (
          <button
            key={each.path}
            type="button"
            title={plainLine(each.path)}
            aria-pressed={each === file}
            onClick={() => setPick({ cursor, path: each.path })}
          >
            {plainLine(each.path.startsWith(folder) ? each.path.slice(folder.length) : each.path)}
          </button>
        ))}
      </header>
      <Scroller class="lines" scroller={scroller}>
        <div style={{ paddingTop: `${first * LINE}px`, height: `${lines.length * LINE}px` }}>{range(first, end).map(line)}</div>
      </Scroller>
      <footer class="whereabouts" ref={whereabouts}>
        {actions
          .flatMap(({ calls = [] }) => calls)
          .map(({ place, text }) => (
            <button
              key={`call ${place}`}
              type="button"
              class="call"
              title="Show this call"
              onClick={() => setPick({ cursor, place })}
            >
              in <code>{shortened(text, LONGEST_CALL)}</code>, line {shortLine(spanOf(place), files[0].path)}
            </button>
          ))}
        {standing.map(
          ({ lane, place }) =>
            place !== undefined && (
              <button key={lane} type="button" data-lane={lane} title="Show this line" onClick={() => setPick({ cursor, place })}>
                <ProcessChip {...lanes[lane]} brief={standing.length > MOST_NAMED} /> line{" "}
                {shortLine(spanOf(place), files[0].path)}
              </button>
            ),
        )}
      </footer>
    </section>
  );
}
