// The user's models, and the site's beside them.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { plainLine } from "../../report/escape.js";
import type { SavedModel } from "../models/database.js";
import type { OpenModel, Workspace } from "../models/workspace.js";
import { Dialog } from "./dialog.js";

const MOST_NAME_CHARACTERS = 200;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** `onDone` gets no name if the user gives up. */
function NameField({ name, onDone }: { readonly name: string; readonly onDone: (name?: string) => void }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);
  const submit = (event: Event): void => {
    event.preventDefault();
    onDone(input.current?.value.trim());
  };
  const giveUp = (event: KeyboardEvent): void => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    onDone();
  };
  return (
    <form onSubmit={submit}>
      <input type="text" ref={input} aria-label="Name" defaultValue={name} maxLength={MOST_NAME_CHARACTERS} onKeyDown={giveUp} />
      <button type="submit">Save</button>
    </form>
  );
}

function action(label: string, { name }: SavedModel, act: () => void): JSX.Element {
  return (
    <button type="button" aria-label={`${label} ${plainLine(name)}`} onClick={act}>
      {label}
    </button>
  );
}

export function ModelsDialog({
  workspace,
  onClose,
}: {
  readonly workspace: Workspace;
  readonly onClose: () => void;
}): JSX.Element {
  const [renaming, setRenaming] = useState<string>();
  const { list, site, open } = workspace;
  const [kept, deleted] = [list.kept(), list.deleted()];

  const opener = (model: OpenModel): JSX.Element => {
    const isOpen = model.id === open.id && model.key === open.key;
    const show = (): void => {
      if (!isOpen) workspace.show(model);
      onClose();
    };
    return (
      <button type="button" class="name" aria-current={isOpen} title={model.onDisk ?? plainLine(model.name)} onClick={show}>
        {plainLine(model.name)}
      </button>
    );
  };
  const keptRow = (model: SavedModel): JSX.Element => {
    const rename = (name?: string): void => {
      if (name && name !== model.name) workspace.rename(model, name);
      setRenaming(undefined);
    };
    return model.id === renaming ? (
      <NameField name={model.name} onDone={rename} />
    ) : (
      <>
        {opener(model)}
        <small>{WHEN.format(model.editedAt)}</small>
        {action("Rename", model, () => setRenaming(model.id))}
        {action("Delete", model, () => workspace.delete(model))}
      </>
    );
  };
  const remove = (model: SavedModel): void => {
    if (confirm(`Delete ${plainLine(model.name)} for good? This cannot be undone.`)) list.remove(model);
  };

  return (
    <Dialog title="Models" onClose={onClose}>
      <div class="lists">
        <section>
          <h3>Your models</h3>
          <ul aria-label="Your models">
            {kept.map((model) => (
              <li key={model.id}>{keptRow(model)}</li>
            ))}
          </ul>
          {kept.length === 0 && <p>None yet. Use New or Open, drop files on the page, or edit an example.</p>}
          <p>This browser keeps them for {location.host}. Clearing its site data removes them, so download what matters.</p>
          {deleted.length > 0 && <h3>Deleted</h3>}
          <ul aria-label="Deleted">
            {deleted.map((model) => (
              <li key={model.id}>
                <span class="name">{plainLine(model.name)}</span>
                {action("Restore", model, () => workspace.restore(model))}
                {action("Delete for good", model, () => remove(model))}
              </li>
            ))}
          </ul>
        </section>
        <section>
          <h3>{site.offers[0].onDisk ? "On disk, and examples" : "Examples"}</h3>
          <ul aria-label="Examples">
            {site.offers.map((offer) => (
              <li key={offer.key}>{opener(offer)}</li>
            ))}
          </ul>
        </section>
      </div>
    </Dialog>
  );
}
