// The count of the verdicts, and a row for each check, failures first.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { counted } from "../promela/interpreter/wording.js";
import type { Page, PageCheck, Recording } from "../report/page/data.js";
import { tally, worstFirst } from "../report/page/tally.js";
import { statesText } from "../report/statistics.js";
import { reveal, Scroller } from "./scroller.js";

interface Choosing {
  readonly chosen?: Recording;
  readonly onChoose: (run: Recording) => void;
}

function sentenceOn({ ending }: Recording): string {
  return `${ending.title}: ${ending.message}.`;
}

function Verdict({ check, chosen, onChoose }: Choosing & { readonly check: PageCheck }): JSX.Element {
  const { name, result, isQuestion, property, notes, statistics, reductions, runs } = check;
  const [meaning, ...more] = notes;
  const own = runs.find((run) => run === chosen);
  const engine = statistics?.engine === "symbolic" ? " on the symbolic engine" : "";
  const noun = result === "violated" ? "Counterexample" : result === "holds" ? "Witness" : "Run";
  return (
    <tr class={own ? "chosen" : ""} data-check={name}>
      <th scope="row">{name}</th>
      <td>
        <span class={`verdict ${result}`}>{isQuestion && result === "holds" ? "complete" : result}</span>
      </td>
      <td class="meaning">
        {property && <code>{property}</code>} <span>{own && runs.length > 1 ? sentenceOn(own) : meaning}</span>
        {more.length > 0 && (
          <details open={!chosen}>
            <summary>Details</summary>
            <pre>{more.join("\n")}</pre>
          </details>
        )}
      </td>
      <td class="cost" title={reductions}>
        {statistics && `${statesText(statistics)}${engine}, ${statistics.seconds.toFixed(2)} s`}
      </td>
      <td class="runs">
        {runs.map((run, index) => (
          <button key={index} type="button" title={sentenceOn(run)} aria-pressed={run === chosen} onClick={() => onChoose(run)}>
            {isQuestion && result !== "violated" ? run.ending.title : index === 0 ? noun : index + 1}
          </button>
        ))}
      </td>
    </tr>
  );
}

/** They explain why a count of states is less than the model has. Checks that used the same ones share a line. */
function Reductions({ checks, isOpen }: { readonly checks: readonly PageCheck[]; readonly isOpen: boolean }): JSX.Element | null {
  const texts = [...new Set(checks.flatMap(({ reductions }) => reductions ?? []))];
  if (texts.length === 0) return null;
  if (texts.length === 1) return <p class="reductions">{texts[0]}</p>;
  const lineOf = (text: string): string => {
    const names = checks.filter(({ reductions }) => reductions === text).map(({ name }) => name);
    return `${names.join(", ")} · ${text}`;
  };
  return (
    <details class="reductions" open={isOpen}>
      <summary>reductions differ by check</summary>
      <pre>{texts.map(lineOf).join("\n")}</pre>
    </details>
  );
}

export function Verdicts({ page, ...choosing }: Choosing & { readonly page: Page }): JSX.Element {
  const { checks, defines, warnings } = page;
  const { chosen } = choosing;
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => scroller.current?.scrollTo(0, 0), [page]);
  useLayoutEffect(() => reveal(scroller.current, ".chosen"), [chosen]);
  return (
    <section class="pane verdicts" aria-label="Verdicts">
      {checks.length > 1 && (
        <header class="tally">
          {counted(checks.length, "check")}:{" "}
          {tally(checks).map(({ result, text }, index) => (
            <span key={result}>
              {index > 0 && ", "}
              <b class={result}>{text}</b>
            </span>
          ))}
        </header>
      )}
      <Scroller scroller={scroller}>
        <table>
          <tbody>
            {worstFirst(checks).map((check) => (
              <Verdict key={check.name} check={check} {...choosing} />
            ))}
          </tbody>
        </table>
        {defines.length > 0 && <p class="defines">macros: {defines.join(", ")}</p>}
        <Reductions checks={checks} isOpen={!chosen} />
        {warnings.length > 0 && (
          <details class="warnings" open={!chosen}>
            <summary>{counted(warnings.length, "warning")}</summary>
            <pre>{warnings.join("\n\n")}</pre>
          </details>
        )}
      </Scroller>
    </section>
  );
}
