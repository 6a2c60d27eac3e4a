// The page: the controls for the list of models, and the workbench of the open one.
import type { JSX } from "preact";
import { useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import { plainLine } from "../../report/escape.js";
import type { Workspace } from "../models/workspace.js";
import { ModelsDialog } from "./models-dialog.js";
import { Notices } from "./notices.js";
import { ShareDialog } from "./share-dialog.js";
import { Workbench } from "./workbench.js";

/** Anywhere on the page. Otherwise the editor would insert the files' text, or the browser would leave the page for them. */
function useDroppedFiles(onDrop: (files: readonly File[]) => void): void {
  useLayoutEffect(() => {
    const take = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "drop") onDrop([...event.dataTransfer.files]);
    };
    addEventListener("dragover", take, true);
    addEventListener("drop", take, true);
  }, []);
}

function statusOf({ saved, list, open, site }: Workspace): string {
  if (list.failure && list.hasUnsaved) return "Not saved";
  if (saved) return saved.origin ? "Your copy, saved in this browser" : "Saved in this browser";
  if (open.key === undefined) return "Not saved";
  if (open.onDisk) return "As on disk";
  return site.offers.some(({ key }) => key === open.key) ? "Example" : "From a link";
}

export function Playground({ workspace }: { readonly workspace: Workspace }): JSX.Element {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const [dialog, setDialog] = useState<"models" | "share">();
  const [showsEditor, setShowsEditor] = useState(true);
  const picker = useRef<HTMLInputElement>(null);
  const { open, openings, list } = workspace;
  const name = plainLine(open.name);
  useLayoutEffect(() => {
    workspace.onChange = redraw;
  }, []);
  useLayoutEffect(() => {
    document.title = `${name} · tspin playground`;
  }, [name]);
  useDroppedFiles((files) => {
    setDialog(undefined);
    workspace.showFiles(files);
  });
  const pick = ({ currentTarget }: { readonly currentTarget: HTMLInputElement }): void => {
    workspace.showFiles([...(currentTarget.files ?? [])]);
    // The same file can then be picked again.
    currentTarget.value = "";
  };

  return (
    <main class="app playground">
      <header class="masthead">
        <span class="brand">tspin</span>
        <h1 title={name}>{name}</h1>
        <span class="status" aria-busy={list.hasUnsaved}>
          {statusOf(workspace)}
        </span>
        <nav aria-label="Files">
          <button type="button" aria-haspopup="dialog" onClick={() => setDialog("models")}>
            Models
          </button>
          <button type="button" onClick={() => workspace.showNew()}>
            New
          </button>
          <button type="button" title="You can also drop files on the page" onClick={() => picker.current?.click()}>
            Open
          </button>
          <input type="file" multiple hidden ref={picker} onChange={pick} />
          <button type="button" aria-haspopup="dialog" onClick={() => setDialog("share")}>
            Share
          </button>
          <button type="button" onClick={() => setShowsEditor(!showsEditor)}>
            {showsEditor ? "Hide editor" : "Show editor"}
          </button>
        </nav>
      </header>
      <Notices workspace={workspace} />
      <Workbench key={openings} project={open.project} showsEditor={showsEditor} onEdit={(change) => workspace.edit(change)} />
      {dialog === "models" && <ModelsDialog workspace={workspace} onClose={() => setDialog(undefined)} />}
      {dialog === "share" && <ShareDialog model={open} onClose={() => setDialog(undefined)} />}
    </main>
  );
}
