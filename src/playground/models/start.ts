// Loads the site's models and the user's, and chooses the one to open.
import { dequal } from "dequal/lite";
import { followDisk, rereadDisk } from "./disk.js";
import { isModelFragment } from "./link.js";
import { ModelList } from "./model-list.js";
import { releasedDrafts } from "./released-drafts.js";
import { rescueUnsaved } from "./rescue.js";
import { loadSite } from "./site.js";
import { readTabState, registerTab, type TabState } from "./tab.js";
import { type OpenModel, Workspace } from "./workspace.js";

/** Gives the last of them. */
async function importDrafts(workspace: Workspace): Promise<OpenModel | undefined> {
  const { list, site } = workspace;
  let imported: OpenModel | undefined;
  for (const draft of releasedDrafts(site)) {
    imported = list.kept().find(({ project }) => dequal(project, draft.project)) ?? workspace.add(draft);
    await list.refresh();
    if (!list.hasUnsaved) draft.forget();
  }
  return imported;
}

function firstModel({ list, site }: Workspace, last: TabState | undefined): OpenModel {
  const [served] = site.offers;
  const isOtherModel = last !== undefined && site.problem === undefined && last.served !== served.key;
  const again = [...list.kept(), ...site.offers].find((model) => ("id" in model ? model.id : model.key) === last?.open);
  if (again && !isOtherModel) return again;
  // A model that is named on the command line, or newly published, comes before the user's others.
  if (served.onDisk !== undefined || isOtherModel)
    return list.kept().find(({ origin }) => dequal(origin, { key: served.key, project: served.project })) ?? served;
  return list.kept().find(({ folder }) => folder === site.folder) ?? served;
}

export async function startWorkspace(): Promise<Workspace> {
  const list = new ModelList();
  const [site] = await Promise.all([loadSite(), list.refresh()]);
  const last = readTabState(site.folder);
  const workspace = new Workspace(site, list, registerTab(last));
  rescueUnsaved(list);
  followDisk(workspace);
  const imported = await importDrafts(workspace);
  await workspace.showLink();
  if (!isModelFragment(workspace.open.key ?? "")) {
    const { message = site.problem } = workspace;
    workspace.show(imported ?? firstModel(workspace, last));
    const isPutAside = last?.open !== undefined && list.get(last.open) && workspace.open.id !== last.open;
    workspace.tell(message ?? (isPutAside ? "The model that you had open is under Models." : undefined));
  }

  addEventListener("hashchange", () => workspace.showLink());
  addEventListener("focus", () => rereadDisk(workspace));
  // A tab in the background may be frozen, and miss what the others tell it.
  document.addEventListener("visibilitychange", () => document.hidden || list.refresh());
  return workspace;
}
