// The verdicts, and the run that is chosen among them.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Page, PageCheck, Recording } from "../report/page/data.js";
import { counted } from "../run/wording.js";
import { Run, type RunProps } from "./run.js";

interface VerdictProps {
  readonly check: PageCheck;
  readonly chosen?: Recording;
  readonly onChoose: (run: Recording) => void;
}

function Verdict({ check, chosen, onChoose }: VerdictProps): JSX.Element {
  const { name, result, property, notes, statistics, runs } = check;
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
      <td class="cost">{statistics && `${counted(statistics.states, "state")}, ${statistics.seconds.toFixed(2)} s`}</td>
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
