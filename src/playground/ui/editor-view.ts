// CodeMirror, set up for a model's language.

import { indentWithTab } from "@codemirror/commands";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lintGutter } from "@codemirror/lint";
import { EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { type Language, languageOf } from "../../language/languages.js";
import { type Scanner, tokenAt } from "../../viewer/highlight.js";
import { type ProjectFile, plainTextOf, withPlainText } from "../project-file.js";

/** The id of the text that says how Tab leaves the editor. */
export const TAB_HINT = "tab-hint";

const COMMENTS = {
  promela: { line: "//", block: { open: "/*", close: "*/" } },
  smv: { line: "--" },
  pnml: { block: { open: "<!--", close: "-->" } },
};

const modeOf = (language?: Language): StreamLanguage<Scanner> =>
  StreamLanguage.define<Scanner>({
    startState: () => ({ inComment: false, language }),
    token(stream, scanner) {
      const { end, colour } = tokenAt(stream.string, stream.pos, scanner);
      stream.pos = end;
      return colour ?? null;
    },
    languageData: { commentTokens: COMMENTS[language ?? "promela"] },
  });

export function editorViewOf(file: ProjectFile, onEdit: (file: ProjectFile) => void): EditorView {
  const extensions = [
    basicSetup,
    keymap.of([indentWithTab]),
    modeOf(languageOf(file.path)),
    syntaxHighlighting(classHighlighter),
    lintGutter(),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": "Model", "aria-describedby": TAB_HINT }),
    EditorView.updateListener.of(({ docChanged, state }) => docChanged && onEdit(withPlainText(file, state.doc.toString()))),
  ];
  return new EditorView({ doc: plainTextOf(file), extensions });
}
