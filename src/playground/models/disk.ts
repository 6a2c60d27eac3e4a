// Keeps up with a model that `tspin --playground` serves, so that no verdict is about files that have since changed.
import { dequal } from "dequal/lite";
import { sourcesOf } from "../project.js";
import { loadServed } from "./site.js";
import type { Workspace } from "./workspace.js";

/** A copy in which the user has set only macros, a formula or the fairness takes the files as they are on disk now. */
export function followDisk({ list, site }: Workspace): void {
  const [{ key, project: now, onDisk }] = site.offers;
  if (onDisk === undefined) return;
  for (const model of list.kept()) {
    const { origin, project } = model;
    if (origin?.key !== key || dequal(origin.project, now) || !dequal(project.files, origin.project.files)) continue;
    const changed = [project.defines, now.defines].filter((defines) => !dequal(defines, origin.project.defines));
    // The user's macros and the command line's have both changed, and neither may replace the other.
    if (changed.length === 2 && !dequal(changed[0], changed[1])) continue;
    const [defines = now.defines] = changed;
    list.put({ ...model, project: { ...project, ...sourcesOf(now), defines }, origin: { key, project: now } });
  }
}

/** For when the user comes back from another editor. It changes nothing if that model is no longer served. */
export async function rereadDisk(workspace: Workspace): Promise<void> {
  const { site, list } = workspace;
  if (site.offers[0].onDisk === undefined) return;
  const now = await loadServed(site.folder);
  await list.refresh();
  const [before, ...examples] = workspace.site.offers;
  if (now?.key !== before.key || dequal(now, before)) return;
  workspace.site = { ...site, offers: [now, ...examples] };
  followDisk(workspace);
  if (workspace.open.key === now.key) workspace.show(now);
  else workspace.changed();
}
