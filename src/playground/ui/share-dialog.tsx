// A link to the open model as it is now.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { plainLine } from "../../report/escape.js";
import { fragmentOf } from "../models/link.js";
import type { NamedProject } from "../project.js";
import { Dialog } from "./dialog.js";

const OWN_MACHINE = ["127.0.0.1", "localhost"];

function LinkField({ link }: { readonly link: string }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [outcome, setOutcome] = useState<string>();
  const select = (): void => {
    input.current?.focus();
    input.current?.select();
  };
  useLayoutEffect(select, []);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(link);
      setOutcome("Copied.");
    } catch {
      select();
      setOutcome("The page may not use the clipboard. The link is selected for you to copy.");
    }
  };
  return (
    <div class="link">
      <input type="text" ref={input} readOnly aria-label="Link" value={link} />
      <button type="button" class="primary" onClick={copy}>
        Copy
      </button>
      <span role="status">{outcome}</span>
    </div>
  );
}

export function ShareDialog({ model, onClose }: { readonly model: NamedProject; readonly onClose: () => void }): JSX.Element {
  const [made, setMade] = useState<string | Error>();
  useLayoutEffect(() => {
    fragmentOf(model).then((fragment) => setMade(location.origin + location.pathname + fragment), setMade);
  }, [model.project]);
  return (
    <Dialog title="Share" onClose={onClose}>
      {typeof made === "string" && <LinkField link={made} />}
      {made instanceof Error && <p role="alert">This model cannot be shared: {made.message}. Download its files instead.</p>}
      <p>
        The link itself holds {plainLine(model.project.files.map(({ path }) => path).join(", "))} and the macros, formula and
        fairness, as they are now. Nothing is uploaded.
      </p>
      {OWN_MACHINE.includes(location.hostname) && (
        <p>
          Its address is on this machine, so others need to run the playground on the same port. For a class, publish a site with{" "}
          <code>tspin --site</code>.
        </p>
      )}
    </Dialog>
  );
}
