// Edits outlast a reload, unless the project that the page is served with has changed meanwhile.
import type { Project } from "./project.js";

const KEY = `tspin draft ${location.pathname}`;

export function loadDraft(served: Project): Project | undefined {
  try {
    const saved: { served: Project; draft: Project } = JSON.parse(localStorage.getItem(KEY) ?? "{}");
    return JSON.stringify(saved.served) === JSON.stringify(served) ? saved.draft : undefined;
  } catch {
    return undefined;
  }
}

export function saveDraft(served: Project, draft: Project): void {
  try {
    localStorage.setItem(KEY, JSON.stringify({ served, draft }));
  } catch {
    // The storage is full or forbidden, and the editor works without it.
  }
}
