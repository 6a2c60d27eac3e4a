// A page that is closing cannot wait for IndexedDB. It leaves what is unsaved in localStorage, for the next page to save.
import { nanoid } from "nanoid";
import type { SavedModel } from "./database.js";
import type { ModelList } from "./model-list.js";

/** The number is the version of the format, which is a list of `SavedModel`. */
const PREFIX = "tspin unsaved 1 ";

function takeBack(list: ModelList, model: SavedModel): void {
  const known = list.get(model.id);
  if (known?.tab === model.tab) {
    // The save that was under way may have ended, and that is no conflict.
    if (known.editedAt <= model.editedAt) list.put({ ...model, revision: known.revision });
  } else if (list.unsavedModels().some(({ id }) => id === model.id)) {
    list.put({ ...model, id: nanoid(), name: list.freeName(model.name) });
  } else list.put(model);
}

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    // It is full or forbidden. The user is asked before a page with unsaved changes closes.
  }
}

export function rescueUnsaved(list: ModelList): void {
  const takeAllBack = (storage: Storage): void => {
    for (const key of Object.keys(storage).filter((each) => each.startsWith(PREFIX))) {
      for (const model of JSON.parse(storage.getItem(key) ?? "[]")) takeBack(list, model);
      storage.removeItem(key);
    }
  };
  withStorage(takeAllBack);

  const ownKey = PREFIX + nanoid();
  addEventListener("beforeunload", (event) => list.hasUnsaved && event.preventDefault());
  addEventListener("pagehide", () => {
    if (list.hasUnsaved) withStorage((storage) => storage.setItem(ownKey, JSON.stringify(list.unsavedModels())));
  });
  addEventListener("pageshow", () => withStorage((storage) => storage.removeItem(ownKey)));
}
