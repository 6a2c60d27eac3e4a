// CodeMirror, with a tab for each file of the project and its problems below.
import { indentWithTab } from "@codemirror/commands";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { basename } from "pathe";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { plainLine } from "../report/escape.js";
import type { SourceFile } from "../text/source.js";
import { type Scanner, tokenAt } from "../viewer/highlight.js";
import { Engine } from "./engine.js";
import type { Project } from "./project.js";
import type { Problem } from "./protocol.js";

const TYPING_PAUSE_MILLISECONDS = 250;

const PROMELA = StreamLanguage.define<Scanner>({
  startState: () => ({ inComment: false }),
  token(stream, scanner) {
    const { end, colour } = tokenAt(stream.string, stream.pos, scanner);
    stream.pos = end;
    return colour ?? null;
  },
  languageData: { commentTokens: { line: "//", block: { open: "/*", close: "*/" } } },
});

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

function download({ path, text }: SourceFile): void {
  const link = document.createElement("a");
  link.href = `data:application/octet-stream,${encodeURIComponent(text)}`;
  link.download = basename(path);
  link.click();
}

interface EditorProps {
  readonly project: Project;
  readonly onEdit: (file: SourceFile) => void;
}

/** It reads the texts only once, so another project needs another `key`. */
export function Editor({ project, onEdit }: EditorProps): JSX.Element {
  const { files } = project;
  const holder = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(files[0].path);
  const problems = useProblems(project);
  // A view for each file, so that each keeps its history and its cursor.
  const views = useMemo(() => {
    const viewOf = ({ path, text }: SourceFile): EditorView => {
      const extensions = [
        basicSetup,
        keymap.of([indentWithTab]),
        PROMELA,
        syntaxHighlighting(classHighlighter),
        lintGutter(),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Model" }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && onEdit({ path, text: state.doc.toString() })),
      ];
      return new EditorView({ state: EditorState.create({ doc: text, extensions }) });
    };
    return new Map(files.map((file) => [file.path, viewOf(file)]));
  }, []);

  useLayoutEffect(() => () => [...views.values()].map((view) => view.destroy()), []);
  const show = (path: string): EditorView | undefined => {
    const view = views.get(path);
    if (view && view.dom.parentNode !== holder.current) holder.current?.replaceChildren(view.dom);
    if (view) setOpen(path);
    return view;
  };
  useLayoutEffect(() => void show(open), []);

  useLayoutEffect(() => {
    if (!problems) return;
    for (const [path, view] of views) {
      const within = (offset: number): number => Math.min(offset, view.state.doc.length);
      const own = problems.filter(({ file }) => file === path);
      const diagnostics = own.map(({ start, end, severity, message }) => ({
        from: within(start),
        to: within(end),
        severity,
        message,
      }));
      view.dispatch(setDiagnostics(view.state, diagnostics));
    }
  }, [problems]);

  const goTo = ({ file, start }: Problem): void => {
    const view = show(file);
    view?.dispatch({ selection: { anchor: Math.min(start, view.state.doc.length) }, scrollIntoView: true });
    view?.focus();
  };

  return (
    <section class="pane editor" aria-label="Editor">
      <header class="tabs">
        {files.map(({ path }) => (
          <button key={path} type="button" aria-pressed={path === open} onClick={() => show(path)}>
            {plainLine(path)}
          </button>
        ))}
        <button type="button" class="download" onClick={() => download(files.find(({ path }) => path === open) ?? files[0])}>
          Download
        </button>
      </header>
      <div class="holder" ref={holder} />
      <footer class="problems" aria-live="polite">
        {problems?.length === 0 && "No problems"}
        {problems?.map((problem) => (
          <button type="button" class={problem.severity} onClick={() => goTo(problem)}>
            {plainLine(`${problem.file}:${problem.line}: ${problem.message}`)}
          </button>
        ))}
      </footer>
    </section>
  );
}
