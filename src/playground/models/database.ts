// The user's models in IndexedDB. Its transactions let a tab find out, as it saves, that another tab has saved meanwhile.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { NamedProject, Project } from "../project.js";

export const DATABASE_NAME = "tspin playground";
/** The version of the stored format. A change to `SavedModel` needs a new one, and a migration in `upgrade`. */
const VERSION = 1;

export interface SavedModel extends NamedProject {
  readonly id: string;
  /** How often it has been saved. */
  readonly revision: number;
  /** When it was last edited, in milliseconds since 1970. */
  readonly editedAt: number;
  /** The tab that last edited it, and the folder of that tab's site. */
  readonly tab: string;
  readonly folder: string;
  /** The offer that it is a copy of, as that was then. */
  readonly origin?: { readonly key: string; readonly project: Project };
  /** It can still be restored. */
  readonly isDeleted?: boolean;
}

interface Schema extends DBSchema {
  models: { key: string; value: SavedModel };
}

export class Database {
  private connection?: IDBPDatabase<Schema>;

  private async connect(): Promise<IDBPDatabase<Schema>> {
    const disconnect = (): void => {
      this.connection?.close();
      this.connection = undefined;
    };
    this.connection ??= await openDB<Schema>(DATABASE_NAME, VERSION, {
      upgrade: (database) => database.createObjectStore("models", { keyPath: "id" }),
      blocking: disconnect,
      terminated: disconnect,
    });
    return this.connection;
  }

  async readAll(): Promise<SavedModel[]> {
    return (await this.connect()).getAll("models");
  }

  /** Stores what `decide` makes of the model that is stored now, in one transaction. */
  async write(id: string, decide: (stored: SavedModel | undefined) => SavedModel): Promise<SavedModel> {
    const { store, done } = (await this.connect()).transaction("models", "readwrite");
    const written = store.get(id).then(async (stored) => {
      const model = decide(stored);
      await store.put(model);
      return model;
    });
    const [model] = await Promise.all([written, done]);
    return model;
  }

  /** Does nothing if another tab has saved a later revision. */
  async remove(id: string, revision: number): Promise<void> {
    const { store, done } = (await this.connect()).transaction("models", "readwrite");
    const removed = store.get(id).then((stored) => (stored?.revision === revision ? store.delete(id) : undefined));
    await Promise.all([removed, done]);
  }
}
