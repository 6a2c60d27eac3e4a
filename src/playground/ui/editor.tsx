// A tab for each file of the project, with the macros and the problems below.

import { setDiagnostics } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";
import { basename } from "pathe";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { languageOf } from "../../language/languages.js";
import { plainLine } from "../../report/escape.js";
import { Engine } from "../engine/engine.js";
import type { Problem } from "../engine/protocol.js";
import { definesIn, macrosText } from "../macros.js";
import type { Project, ProjectChange } from "../project.js";
import { bytesOf, type ProjectFile } from "../project-file.js";
import { editorViewOf, TAB_HINT } from "./editor-view.js";
import { CODE_FIELD } from "./settings.js";

const TYPING_PAUSE_MILLISECONDS = 250;
/** Long enough for a browser to have started the download. */
const DOWNLOAD_MILLISECONDS = 60_000;

/** Nothing until the project as it now is has been read. */
function useProblems(project: Project): readonly Problem[] | undefined {
  const engine = useMemo(() => new Engine(), []);
  const [found, setFound] = useState<{ readonly project: Project; readonly problems: readonly Problem[] }>();
  useLayoutEffect(() => () => engine.dismiss(), []);
  useLayoutEffect(() => {
    const diagnose = (): Promise<void> =>
      engine.run("diagnose", { project }).then(
        (problems) => setFound({ project, problems }),
        // A later edit has taken its place, or else Verify will tell the cause.
        () => undefined,
      );
    const timer = setTimeout(diagnose, TYPING_PAUSE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [project]);
  return found?.project === project ? found.problems : undefined;
}

function download(file: ProjectFile): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytesOf(file)], { type: "application/octet-stream" }));
  link.download = basename(file.path);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MILLISECONDS);
}

function mark(view: EditorView, problems: readonly Problem[]): void {
  const within = (offset: number): number => Math.min(offset, view.state.doc.length);
  const diagnostics = problems.map(({ start, end, severity, message }) => ({
    from: within(start),
    to: within(end),
    severity,
    message,
  }));
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

interface EditorProps {
  readonly project: Project;
  readonly onEdit: (change: ProjectChange) => void;
}

/** It reads each text only once, so another project needs another `key`. */
export function Editor({ project, onEdit }: EditorProps): JSX.Element {
  const { files } = project;
  const holder = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(0);
  const [macros, setMacros] = useState(() => macrosText(project.defines));
  const problems = useProblems(project);
  // A view for each file that has been shown, so that each keeps its history and its cursor.
  const views = useMemo(() => new Map<number, EditorView>(), []);
  useLayoutEffect(() => () => [...views.values()].map((view) => view.destroy()), []);

  const show = (index: number): EditorView => {
    const edit = (file: ProjectFile): void => onEdit((last) => ({ ...last, files: last.files.with(index, file) }));
    const view = views.get(index) ?? editorViewOf(files[index], edit);
    views.set(index, view);
    if (view.dom.parentNode !== holder.current) holder.current?.replaceChildren(view.dom);
    setOpen(index);
    return view;
  };
  useLayoutEffect(() => {
    const view = show(open);
    if (problems)
      mark(
        view,
        problems.filter(({ file, field }) => !field && file === files[open].path),
      );
  }, [problems, open]);

  const editMacros = (text: string): void => {
    setMacros(text);
    onEdit((last) => ({ ...last, defines: definesIn(text) }));
  };
  const goTo = ({ file, field, start }: Problem): void => {
    if (field) document.querySelector<HTMLElement>(`input[name="${field}"]`)?.focus();
    else {
      const view = show(files.findIndex(({ path }) => path === file));
      view.dispatch({ selection: { anchor: Math.min(start, view.state.doc.length) }, scrollIntoView: true });
      view.focus();
    }
  };

  return (
    <section class="pane editor" aria-label="Editor">
      <header>
        <div class="tabs">
          {files.map(({ path }, index) => (
            <button key={path} type="button" aria-pressed={index === open} onClick={() => show(index)}>
              {plainLine(path)}
            </button>
          ))}
        </div>
        <button type="button" class="download" onClick={() => download(files[open])}>
          Download
        </button>
      </header>
      <div class="holder" ref={holder} />
      <div class="macros">
        {(!languageOf(files[0].path) || macros !== "") && (
          <label>
            Macros
            <input
              type="text"
              name="macros"
              placeholder="N=3 FAST 'OK=x < 2'"
              value={macros}
              onInput={({ currentTarget }) => editMacros(currentTarget.value)}
              {...CODE_FIELD}
            />
          </label>
        )}
        <small id={TAB_HINT}>Esc, then Tab, leaves the editor</small>
      </div>
      <footer class="problems" aria-live="polite">
        {problems?.length === 0 && "No problems"}
        {problems?.map((problem) => (
          <button type="button" class={problem.severity} onClick={() => goTo(problem)}>
            {plainLine(`${problem.file}${problem.field ? "" : `:${problem.line}`}: ${problem.message}`)}
          </button>
        ))}
      </footer>
    </section>
  );
}
