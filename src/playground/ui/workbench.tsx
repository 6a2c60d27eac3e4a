// One open model: its editor, the buttons that start a job, and the job's result.

import { dequal } from "dequal/lite";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { languageOf } from "../../language/languages.js";
import { type Project, type ProjectChange, sourcesOf } from "../project.js";
import { Editor } from "./editor.js";
import { Results } from "./results.js";
import {
  DEFAULT_SETTINGS,
  RunsFields,
  randomRun,
  randomRuns,
  SimulationFields,
  search,
  ValuesFields,
  VerificationFields,
  valuesOf,
} from "./settings.js";
import { type Job, useJob } from "./use-job.js";

interface WorkbenchProps {
  readonly project: Project;
  readonly showsEditor: boolean;
  readonly onEdit: (change: ProjectChange) => void;
}

/** What is no longer as it was for the job. */
function changeSince({ kind, input }: Job, project: Project): string | undefined {
  if (!dequal(sourcesOf(input.project), sourcesOf(project))) return "The model";
  if (kind !== "verify" || input.values !== undefined) return undefined;
  const { formula, logic, fairness } = input.project;
  if (formula.trim() !== project.formula.trim() || (formula.trim() && logic !== project.logic)) return "The formula";
  return fairness === project.fairness ? undefined : "The fairness";
}

/** Another model needs another `key`. */
export function Workbench({ project, showsEditor, onEdit }: WorkbenchProps): JSX.Element {
  const [settings, setSettings] = useState(DEFAULT_SETTINGS);
  const control = useJob();
  const { outcome, progress, isStopping, start, stop } = control;
  const busy = progress !== undefined;

  // In a narrow window the buttons and the results are below the editor. The page grows when a result comes.
  const actions = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const isContinued = outcome?.job.kind === "simulate" && outcome.job.input.trail;
    const isEditing = document.activeElement?.closest(".editor");
    if (outcome && !isContinued && !isEditing) actions.current?.scrollIntoView({ block: "start" });
  }, [outcome]);

  const submitting = (job: Job) => (event: Event) => {
    event.preventDefault();
    start(job);
  };
  const isPromela = !languageOf(project.files[0].path);
  const fields = { settings, onChange: setSettings };

  // A `disabled` button would lose the keyboard's focus.
  return (
    <div class={showsEditor ? "bench" : "bench no-editor"}>
      <div class="actions" ref={actions}>
        <form onSubmit={submitting({ kind: "verify", input: { project, ...search(settings) } })}>
          <button type="submit" class="primary" aria-disabled={busy}>
            Verify
          </button>
          <VerificationFields {...fields} project={project} onEdit={onEdit} />
        </form>
        <form onSubmit={submitting({ kind: "simulate", input: { project, ...randomRun(settings) } })}>
          <button type="submit" aria-disabled={busy}>
            Simulate
          </button>
          <SimulationFields {...fields} />
          <button
            type="button"
            aria-disabled={busy}
            onClick={submitting({ kind: "simulate", input: { project, randomSteps: 0 } })}
          >
            Step by step
          </button>
          <button type="button" class="stop" aria-disabled={!busy} onClick={stop}>
            {isStopping ? "Stop now" : "Stop"}
          </button>
        </form>
        <details>
          <summary>More questions</summary>
          {isPromela && (
            <form onSubmit={submitting({ kind: "verify", input: { project, ...valuesOf(settings) } })}>
              <button type="submit" aria-disabled={busy}>
                Find values
              </button>
              <ValuesFields {...fields} />
            </form>
          )}
          <form onSubmit={submitting({ kind: "verify", input: { project, count: true, engine: settings.engine } })}>
            <button type="submit" aria-disabled={busy}>
              Count states
            </button>
          </form>
          {isPromela && (
            <form onSubmit={submitting({ kind: "verify", input: { project, ...randomRuns(settings) } })}>
              <button type="submit" aria-disabled={busy}>
                Random runs
              </button>
              <RunsFields {...fields} />
            </form>
          )}
        </details>
      </div>
      <Editor project={project} onEdit={onEdit} />
      <Results control={control} project={project} change={outcome && changeSince(outcome.job, project)} />
    </div>
  );
}
