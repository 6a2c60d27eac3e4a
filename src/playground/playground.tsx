// The page: an editor, the buttons that start a job, and the viewer for its result.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { SourceFile } from "../text/source.js";
import { Viewer } from "../viewer/viewer.js";
import { Choices } from "./choices.js";
import { loadDraft, saveDraft } from "./draft.js";
import { Editor } from "./editor.js";
import { Engine } from "./engine.js";
import type { Project } from "./project.js";
import type { Jobs, Simulated } from "./protocol.js";
import { DEFAULT_SETTINGS, randomRun, SimulationFields, VerificationFields, verification } from "./settings.js";

/** The result of a job, and the project that it is true of. */
type Outcome = Partial<Simulated> & { readonly project: Project; readonly error?: string };

interface PlaygroundProps {
  readonly served: Project;
  readonly examples: readonly SourceFile[];
}

function definesIn(text: string): string[] {
  return text.split(/\s+/).flatMap((word) => word.replace(/^-D/, "") || []);
}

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

export function Playground({ served, examples }: PlaygroundProps): JSX.Element {
  const engine = useMemo(() => new Engine(), []);
  const [project, setProject] = useState(() => loadDraft(served) ?? served);
  const [openings, setOpenings] = useState(0);
  const [settings, setSettings] = useState(DEFAULT_SETTINGS);
  const [outcome, setOutcome] = useState<Outcome>();
  /** Present while a job runs. */
  const [progress, setProgress] = useState<string>();
  const [showsEditor, setShowsEditor] = useState(true);
  const [stopping, setStopping] = useState(false);
  const busy = progress !== undefined;
  useLayoutEffect(() => saveDraft(served, project), [project]);

  const perform = async (of: Project, job: Promise<Partial<Simulated>>): Promise<void> => {
    setProgress("Working…");
    setOutcome({ project: of, ...(await job.catch(({ message }: Error) => ({ error: message }))) });
    setProgress(undefined);
    setStopping(false);
  };
  const verify = (): Promise<void> => {
    // The last verdicts must not be taken for those of this search.
    setOutcome({ project });
    const job = engine.run("verify", { project, ...verification(settings) }, setProgress).finally(() => engine.dismiss());
    return perform(
      project,
      job.then((page) => ({ page })),
    );
  };
  const simulate = (input: Jobs["simulate"]["input"], of = project): Promise<void> =>
    perform(of, engine.run("simulate", { ...input, project: of }, setProgress));
  const stop = (): void => {
    if (stopping) engine.dismiss();
    else engine.stop();
    setStopping(true);
  };
  const submitting = (action: () => void) => (event: Event) => {
    event.preventDefault();
    if (!busy) action();
  };

  const openExample = (path: string): void => {
    const example = examples.find((each) => each.path === path);
    const isSaved = project.files.every(({ text }) => [...served.files, ...examples].some((known) => known.text === text));
    if (!example || !(isSaved || confirm("Discard your changes?"))) return;
    setProject({ files: [example], defines: [], includePaths: [] });
    setOpenings(openings + 1);
    setOutcome(undefined);
  };
  const edit = (file: SourceFile): void =>
    setProject((last) => ({ ...last, files: last.files.map((each) => (each.path === file.path ? file : each)) }));

  const { page, trail, choices = [], error } = outcome ?? {};
  const moves = (step: number): JSX.Element | undefined =>
    trail && (
      <Choices
        {...{ trail, choices, step }}
        disabled={busy}
        onContinue={(from, randomSteps) => simulate({ trail: from, randomSteps }, outcome?.project)}
      />
    );

  return (
    <main class="app playground">
      <header class="masthead">
        <span class="brand">tspin</span>
        <h1>Playground</h1>
        <select
          aria-label="Examples"
          disabled={busy}
          onChange={({ currentTarget }) => {
            openExample(currentTarget.value);
            currentTarget.selectedIndex = 0;
          }}
        >
          <option>Open an example…</option>
          {examples.map(({ path }) => (
            <option key={path}>{path}</option>
          ))}
        </select>
        <button type="button" onClick={() => setShowsEditor(!showsEditor)}>
          {showsEditor ? "Hide editor" : "Show editor"}
        </button>
        <label>
          Macros{" "}
          <input
            key={openings}
            type="text"
            placeholder="N=3 FAST"
            defaultValue={project.defines.join(" ")}
            onInput={({ currentTarget }) => setProject({ ...project, defines: definesIn(currentTarget.value) })}
          />
        </label>
      </header>
      <div class="actions">
        <form onSubmit={submitting(verify)}>
          <button type="submit" class="primary" disabled={busy}>
            Verify
          </button>
          <VerificationFields settings={settings} onChange={setSettings} />
        </form>
        <form onSubmit={submitting(() => simulate(randomRun(settings)))}>
          <button type="submit" disabled={busy}>
            Simulate
          </button>
          <SimulationFields settings={settings} onChange={setSettings} />
          <button type="button" disabled={busy} onClick={() => simulate({ randomSteps: 0 })}>
            Step by step
          </button>
        </form>
        <button type="button" class="stop" disabled={!busy} onClick={stop}>
          {stopping ? "Stop now" : "Stop"}
        </button>
      </div>
      <div class={showsEditor ? "bench" : "bench no-editor"}>
        <Editor key={openings} project={project} onEdit={edit} />
        <div class="results">
          {!outcome && <Welcome />}
          {busy && (
            <p class="progress" role="status">
              {progress}
            </p>
          )}
          {outcome && outcome.project !== project && <p class="stale">The model has changed since this result.</p>}
          {error && (
            <pre class="pane failure" role="alert">
              {error}
            </pre>
          )}
          {page && <Viewer page={page} extra={moves} />}
        </div>
      </div>
    </main>
  );
}
