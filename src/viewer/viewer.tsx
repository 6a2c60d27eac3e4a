// The verdicts, and the run that is chosen among them.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../promela/interpreter/wording.js";
import type { Page, PageCheck, Recording } from "../report/page/data.js";
import { Run, type RunProps } from "./run.js";

interface VerdictProps {
  readonly check: PageCheck;
  readonly chosen?: Recording;
  readonly onChoose: (run: Recording) => void;
}

function Verdict({ check, chosen, onChoose }: VerdictProps): JSX.Element {
  const { name, result, property, notes, statistics, reductions, runs } = check;
  const [meaning, ...more] = notes;
  const noun = result === "violated" ? "Counterexample" : result === "holds" ? "Witness" : "Run";
  return (
    <tr class={runs.some((run) => run === chosen) ? "chosen" : ""} data-check={name}>
      <th scope="row">{name}</th>
      <td>
        <span class={`verdict ${result}`}>{result}</span>
      </td>
      <td class="meaning">
        {property && <code>{property}</code>} <span>{meaning}</span>
        {more.length > 0 && (
          <details open={!chosen}>
            <summary>Details</summary>
            <pre>{more.join("\n")}</pre>
          </details>
        )}
      </td>
      <td class="cost" title={reductions}>
        {statistics && `${counted(statistics.states, "state")}, ${statistics.seconds.toFixed(2)} s`}
      </td>
      <td class="runs">
        {runs.map((run, index) => (
          <button key={index} type="button" aria-pressed={run === chosen} onClick={() => onChoose(run)}>
            {index === 0 ? noun : index + 1}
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

export function Viewer({ page, extra }: { readonly page: Page; readonly extra?: RunProps["extra"] }): JSX.Element {
  const { checks, warnings, files } = page;
  const [choice, choose] = useState<Recording>();
  const runs = checks.flatMap((check) => check.runs);
  const chosen = runs.find((run) => run === choice) ?? runs.find(({ ending }) => ending.isViolation) ?? runs.at(0);
  return (
    <div class={chosen ? "viewer with-run" : "viewer"}>
      <section class="pane verdicts" aria-label="Verdicts">
        <table>
          <tbody>
            {checks.map((check) => (
              <Verdict key={check.name} check={check} chosen={chosen} onChoose={choose} />
            ))}
          </tbody>
        </table>
        <Reductions checks={checks} isOpen={!chosen} />
        {warnings.length > 0 && (
          <details class="warnings" open={!chosen}>
            <summary>{counted(warnings.length, "warning")}</summary>
            <pre>{warnings.join("\n\n")}</pre>
          </details>
        )}
      </section>
      {chosen && <Run recording={chosen} files={files} extra={extra} />}
    </div>
  );
}
