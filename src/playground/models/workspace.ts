// Which model a tab has open, and all that the user can do to the list of models.
import { dequal } from "dequal/lite";
import { nanoid } from "nanoid";
import { dirname, extname, join } from "pathe";
import { BLANK, type NamedProject, type Project, type ProjectChange } from "../project.js";
import type { SavedModel } from "./database.js";
import { isModelFragment, readFragment } from "./link.js";
import type { ListObserver, ModelList } from "./model-list.js";
import { arrangePicked, readPicked } from "./picked-files.js";
import type { Offer, Site } from "./site.js";
import { writeTabState } from "./tab.js";

/** One of the user's models has an `id`, and an offer has a `key`. */
export type OpenModel = NamedProject & Partial<Pick<SavedModel, "id"> & Pick<Offer, "key" | "onDisk">>;

/** The model's file takes the name too, so that Download gives a file of that name. */
function renamed(project: Project, name: string): Project {
  const [model, ...included] = project.files;
  const path = join(dirname(model.path), name.replace(/[/\\]/g, "-") + (/^\.\w+$/.test(extname(name)) ? "" : ".pml"));
  return included.some((file) => file.path === path) ? project : { ...project, files: [{ ...model, path }, ...included] };
}

export class Workspace implements ListObserver {
  open: OpenModel;
  /** Counts the times that the project changed other than by `edit`, after which the editor must start afresh. */
  openings = 0;
  /** Tells of the last thing that happened, until it is dismissed or another model is opened. */
  message?: string;
  onChange?: () => void;

  constructor(
    public site: Site,
    readonly list: ModelList,
    private readonly tab: string,
  ) {
    this.open = site.offers[0];
    list.observer = this;
  }

  /** The open model, if it is one of the user's. */
  get saved(): SavedModel | undefined {
    return this.open.id === undefined ? undefined : this.list.get(this.open.id);
  }

  tell(message: string | undefined): void {
    this.message = message;
    this.onChange?.();
  }

  show(model: OpenModel): void {
    this.setOpen(model);
    this.openings++;
    this.tell(undefined);
  }

  /** Opens the model in the page's address, if there is one. */
  async showLink(): Promise<void> {
    const { hash } = location;
    if (!isModelFragment(hash)) return;
    try {
      const linked = await readFragment(hash);
      if (hash === location.hash) this.show({ ...linked, key: hash });
    } catch (error) {
      this.tell(`The model in this link cannot be opened: ${(error as Error).message}.`);
    }
  }

  edit(change: ProjectChange): void {
    const { saved, open } = this;
    const project = change(open.project);
    if (dequal(project, open.project)) return;
    if (saved) {
      this.open = { ...open, project };
      this.list.put({ ...saved, ...this.stamp(), project, isDeleted: false });
    } else {
      const origin = open.key === undefined ? undefined : { key: open.key, project: open.project };
      this.setOpen(this.add({ name: open.name, project, origin }));
    }
    this.onChange?.();
  }

  /** Puts a model in the list, and does not open it. */
  add({ name, project, origin }: NamedProject & Pick<SavedModel, "origin">): SavedModel {
    const model = { id: nanoid(), revision: 0, name: this.list.freeName(name), project, origin, ...this.stamp() };
    this.list.put(model);
    // Otherwise a browser that is short of space may drop the storage.
    navigator.storage?.persist?.().catch(() => {});
    return model;
  }

  showNew(): void {
    this.show(this.add(BLANK));
  }

  async showFiles(files: readonly File[]): Promise<void> {
    const read = await Promise.allSettled(files.map(readPicked));
    const picked = read.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
    const { added, open } = arrangePicked(picked, this.open.project);
    if (open !== this.open.project) {
      this.edit(() => open);
      this.show(this.open);
    }
    const [first] = added.map((project) => this.add({ name: project.files[0].path, project }));
    if (first) this.show(first);
    const messages = read.flatMap((result) => (result.status === "rejected" ? result.reason.message : []));
    if (added.length > 1) messages.push(`These files hold ${added.length} models. The others are under Models.`);
    this.tell(messages.join(" ") || undefined);
  }

  rename({ id }: SavedModel, wanted: string): void {
    const name = this.list.freeName(wanted, id);
    this.update(id, ({ project }) => ({ name, project: renamed(project, wanted) }));
  }

  delete({ id }: SavedModel): void {
    this.update(id, () => ({ isDeleted: true }));
    if (id === this.open.id) this.show(this.list.kept()[0] ?? this.site.offers[0]);
  }

  restore({ id }: SavedModel): void {
    this.update(id, ({ name }) => ({ name: this.list.freeName(name), isDeleted: false }));
  }

  /** The user has seen that the offer has changed, and goes on with the copy. */
  keepCopy({ id }: SavedModel, { key, project }: Offer): void {
    this.update(id, () => ({ origin: { key, project } }));
  }

  /** Follows what has happened to the open model in the list. */
  changed(): void {
    const { saved, open } = this;
    if (saved) {
      const isSame = dequal(saved.project, open.project);
      this.open = { id: saved.id, name: saved.name, project: isSame ? open.project : saved.project };
      if (!isSame) this.openings++;
    } else if (open.id !== undefined) {
      this.open = { name: open.name, project: open.project };
      this.message = "This model is no longer in the list. An edit puts it back.";
    }
    this.onChange?.();
  }

  copied(id: string, copy: SavedModel): void {
    if (id === this.open.id) this.setOpen({ ...this.open, id: copy.id });
    this.message = `Another tab has edited this model too. Both versions are kept: this tab's is now ${copy.name}.`;
  }

  private update(id: string, change: (model: SavedModel) => Partial<SavedModel>): void {
    const model = this.list.get(id);
    if (model) this.list.put({ ...model, ...change(model) });
    this.changed();
  }

  private stamp(): Pick<SavedModel, "tab" | "folder" | "editedAt"> {
    return { tab: this.tab, folder: this.site.folder, editedAt: Date.now() };
  }

  /** A reload must open the same model, so the address keeps a link only while that link's model is open. */
  private setOpen(model: OpenModel): void {
    this.open = model;
    const { folder, offers } = this.site;
    const isLinked = model.key === location.hash;
    writeTabState(folder, { tab: this.tab, served: offers[0].key, open: isLinked ? undefined : (model.id ?? model.key) });
    if (!isLinked && isModelFragment(location.hash)) history.replaceState(null, "", location.pathname + location.search);
  }
}
