// The user's models: those that are stored, and the changes that are not stored yet.
import { nanoid } from "nanoid";
import { DATABASE_NAME, Database, type SavedModel } from "./database.js";
import { openTabs } from "./tab.js";

export interface ListObserver {
  changed(): void;
  /** The changes to the model `id` were in conflict with another tab's, and have gone to `copy`. */
  copied(id: string, copy: SavedModel): void;
}

export class ModelList {
  observer?: ListObserver;
  /** Why the storage last failed, if it has not worked since. */
  failure?: "full" | "denied";
  private readonly database = new Database();
  private readonly otherTabs = new BroadcastChannel(DATABASE_NAME);
  private stored = new Map<string, SavedModel>();
  /** Each has the revision that it was changed from. */
  private readonly unsaved = new Map<string, SavedModel>();
  private queue = Promise.resolve();

  constructor() {
    this.otherTabs.onmessage = () => this.refresh();
  }

  get hasUnsaved(): boolean {
    return this.unsaved.size > 0;
  }

  unsavedModels(): SavedModel[] {
    return [...this.unsaved.values()];
  }

  get(id: string): SavedModel | undefined {
    return this.unsaved.get(id) ?? this.stored.get(id);
  }

  /** The last edited comes first. */
  private all(): SavedModel[] {
    return [...new Map([...this.stored, ...this.unsaved]).values()].sort((first, second) => second.editedAt - first.editedAt);
  }

  kept(): SavedModel[] {
    return this.all().filter(({ isDeleted }) => !isDeleted);
  }

  deleted(): SavedModel[] {
    return this.all().filter(({ isDeleted }) => isDeleted);
  }

  /** `name`, or else `name (2)` and so on. The model `id` may have it already. */
  freeName(name: string, id?: string): string {
    const taken = new Set(this.kept().flatMap((model) => (model.id === id ? [] : model.name)));
    let free = name;
    for (let number = 2; taken.has(free); number++) free = `${name.replace(/ \(\d+\)$/, "")} (${number})`;
    return free;
  }

  refresh(): Promise<void> {
    return this.enqueue(async () => {
      this.stored = new Map((await this.database.readAll()).map((model) => [model.id, model]));
    });
  }

  /** It is in the list at once. If it cannot be stored, that is tried again with every later change. */
  put(model: SavedModel): Promise<void> {
    this.unsaved.set(model.id, model);
    return this.saveAll();
  }

  /** For good. */
  remove({ id, revision }: SavedModel): Promise<void> {
    this.unsaved.delete(id);
    this.enqueue(async () => {
      await this.database.remove(id, revision);
      this.otherTabs.postMessage(id);
    });
    this.refresh();
    return this.saveAll();
  }

  /** One task at a time, so that none sees a list that is older than the last task left. */
  private enqueue(task: () => Promise<void>): Promise<void> {
    this.queue = this.queue
      .then(task)
      .catch((error) => this.fail(error))
      .then(() => this.observer?.changed());
    return this.queue;
  }

  private fail(error: unknown): void {
    this.failure = error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "denied";
  }

  private saveAll(): Promise<void> {
    return this.enqueue(async () => {
      if (!this.hasUnsaved) return;
      const errors: unknown[] = [];
      for (const model of this.unsavedModels()) await this.save(model).catch((error) => errors.push(error));
      if (errors.length > 0) this.fail(errors[0]);
      else this.failure = undefined;
    });
  }

  /** It never overwrites a revision that this tab has not seen, or the edits of another tab that is still open. */
  private async save(model: SavedModel): Promise<void> {
    const { id } = model;
    const tabs = await openTabs();
    const saved = await this.database.write(id, (stored) => {
      const isConflict =
        stored && (stored.revision !== model.revision || (stored.tab !== model.tab && tabs.includes(stored.tab)));
      return isConflict
        ? { ...model, id: nanoid(), name: this.freeName(model.name), revision: 1 }
        : { ...model, revision: model.revision + 1 };
    });
    const latest = this.unsaved.get(id);
    this.unsaved.delete(id);
    this.stored.set(saved.id, saved);
    // A change made during the save follows from what was just saved.
    if (latest && latest !== model) {
      const name = latest.name === model.name ? saved.name : latest.name;
      this.unsaved.set(saved.id, { ...latest, id: saved.id, revision: saved.revision, name });
    }
    if (saved.id !== id) this.observer?.copied(id, saved);
    this.otherTabs.postMessage(saved.id);
  }
}
