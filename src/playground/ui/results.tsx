// A job's progress, and then its outcome in the viewer.
import type { JSX } from "preact";
import { Viewer } from "../../viewer/viewer.js";
import type { Project } from "../project.js";
import { Choices } from "./choices.js";
import type { JobControl } from "./use-job.js";

function Welcome(): JSX.Element {
  return (
    <section class="pane welcome">
      <p>
        <strong>Verify</strong> searches every run for failed assertions, deadlocks and violations of the model's properties.
      </p>
      <p>
        <strong>Simulate</strong> makes one random run, and <strong>Step by step</strong> lets you choose each move.
      </p>
      <p>It all happens in this browser: the model is not sent anywhere.</p>
    </section>
  );
}

interface ResultsProps {
  readonly control: JobControl;
  /** As it is now. */
  readonly project: Project;
  /** What has changed since the job began, as the subject of a sentence. */
  readonly change?: string;
}

export function Results({ control: { outcome, progress, start }, project, change }: ResultsProps): JSX.Element {
  const { page, trail, trails = [], choices = [], error } = outcome ?? {};
  const moves = (step: number): JSX.Element | undefined =>
    outcome &&
    trail && (
      <Choices
        {...{ trail, choices, step }}
        disabled={progress !== undefined}
        onContinue={(trail, randomSteps) =>
          start({ kind: "simulate", input: { project: outcome.job.input.project, trail, randomSteps } })
        }
      />
    );
  return (
    <div class="results">
      {!outcome && <Welcome />}
      {progress !== undefined && (
        <p class="progress" role="status">
          {progress}
        </p>
      )}
      {change && <p class="stale">{change} has changed since this result.</p>}
      {change === "The model" && trails.length > 0 && (
        <button
          type="button"
          class="replay"
          aria-disabled={progress !== undefined}
          onClick={() => start({ kind: "replay", input: { project, trails } })}
        >
          Replay on the edited model
        </button>
      )}
      {error && (
        <pre class="pane failure" role="alert">
          {error}
        </pre>
      )}
      {page && <Viewer page={page} extra={moves} />}
    </div>
  );
}
