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

export function download({ files }: Project): void {
  for (const { path, text } of files) {
    const link = document.createElement("a");
    link.href = `data:text/plain;charset=utf-8,${encodeURIComponent(text)}`;
    link.download = path.replace(/.*[\\/]/, "");
    link.click();
  }
}
