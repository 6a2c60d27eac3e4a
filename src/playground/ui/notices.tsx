// What the user must know about the open model and the storage.

import { dequal } from "dequal/lite";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { plainLine } from "../../report/escape.js";
import type { Workspace } from "../models/workspace.js";

interface Notice {
  readonly text: string;
  /** By their labels. */
  readonly actions?: Readonly<Record<string, () => void>>;
  readonly isAlarm?: boolean;
}

const FAILURES = {
  full: "This browser's storage is full, so your changes are not saved. Download or share them, or delete other models for good.",
  denied: "This browser does not let the page save. Download or share your changes before you close it.",
};

function aboutVersions(workspace: Workspace): Notice | undefined {
  const { open, saved, list, site } = workspace;
  if (!saved) {
    const copy = list.kept().find(({ origin }) => origin && origin.key === open.key);
    if (!copy) return undefined;
    const version = dequal(copy.origin?.project, open.project) ? "it" : "an earlier version";
    return {
      text: `This is the original. Your edits to ${version} are under Models, as ${copy.name}.`,
      actions: { "Open my copy": () => workspace.show(copy) },
    };
  }
  if (saved.isDeleted)
    return { text: "Another tab has deleted this model.", actions: { Restore: () => workspace.restore(saved) } };
  const offer = site.offers.find(({ key }) => key === saved.origin?.key);
  // The user may have downloaded the copy over the original.
  if (!offer || [saved.origin?.project, saved.project].some((project) => dequal(project, offer.project))) return undefined;
  return {
    text: `${offer.name} has changed ${offer.onDisk ? "on disk" : "on this site"} since you made this copy. Your copy is kept either way.`,
    actions: { "Open the new version": () => workspace.show(offer), "Stay with my copy": () => workspace.keepCopy(saved, offer) },
  };
}

function aboutSite({ site }: Workspace): string | undefined {
  if (site.isOffline) return "The site cannot be reached, so its models are as they were at your last visit.";
  if (site.server !== "moved") return undefined;
  return `The usual port was busy, and each port has its own list of models. To come back to this one, use --port ${location.port}.`;
}

export function Notices({ workspace }: { readonly workspace: Workspace }): JSX.Element {
  const [siteText, setSiteText] = useState(aboutSite(workspace));
  const { message, list } = workspace;
  const notices: (Notice | undefined)[] = [
    list.failure && { text: FAILURES[list.failure], isAlarm: true },
    message === undefined ? undefined : { text: message, actions: { Dismiss: () => workspace.tell(undefined) } },
    aboutVersions(workspace),
    siteText === undefined ? undefined : { text: siteText, actions: { Dismiss: () => setSiteText(undefined) } },
  ];
  return (
    <div class="notices" aria-live="polite">
      {notices
        .filter((notice) => notice !== undefined)
        .map(({ text, actions = {}, isAlarm }) => (
          <p key={text} class={isAlarm ? "notice alarm" : "notice"}>
            <span>{plainLine(text)}</span>
            {Object.entries(actions).map(([label, act]) => (
              <button key={label} type="button" onClick={act}>
                {label}
              </button>
            ))}
          </p>
        ))}
    </div>
  );
}
