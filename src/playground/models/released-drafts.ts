// Reads the draft that version 0.1.0 kept in localStorage for each address: `{ served, draft }`, two projects with no version.
import { dequal } from "dequal/lite";
import type { NamedProject, Project } from "../project.js";
import { plainTextOf } from "../project-file.js";
import { readProject } from "../project-format.js";
import type { SavedModel } from "./database.js";
import type { Offer, Site } from "./site.js";

export interface ReleasedDraft extends NamedProject, Pick<SavedModel, "origin"> {
  /** Call it once the draft is stored elsewhere. */
  forget(): void;
}

/** That version served plain text, and only the included files that were active. */
function isSameModel(then: Project, now: Project): boolean {
  const texts = now.files.map(plainTextOf);
  return dequal(then.defines, now.defines) && then.files.every((file) => texts.includes(plainTextOf(file)));
}

function draftAt(key: string, first: Offer): ReleasedDraft | undefined {
  try {
    const text = localStorage.getItem(key);
    const json = JSON.parse(text ?? "");
    const [served, draft] = [json.served, json.draft].map(readProject);
    if (dequal(served, draft)) return undefined;
    const project = isSameModel(served.project, first.project) ? first.project : served.project;
    return {
      name: draft.name,
      project: draft.project,
      origin: draft.name === served.name && served.name === first.name ? { key: first.key, project } : undefined,
      // A tab that still runs that version may have saved again.
      forget: () => localStorage.getItem(key) === text && localStorage.removeItem(key),
    };
  } catch {
    // There is no draft, or none that can be read. What is there stays.
    return undefined;
  }
}

/** Those with edits. */
export function releasedDrafts({ folder, offers }: Site): ReleasedDraft[] {
  const paths = new Set([folder, `${folder}index.html`, location.pathname]);
  return [...paths].flatMap((path) => draftAt(`tspin draft ${path}`, offers[0]) ?? []);
}
