// What a tab remembers across a reload, and which other tabs are open.
import { nanoid } from "nanoid";

export interface TabState {
  readonly version: 1;
  readonly tab: string;
  /** The key of the site's first offer. */
  readonly served: string;
  /** The id of the open model, or the key of the open offer. */
  readonly open?: string;
}

const LOCK_PREFIX = "tspin tab ";

function storageKey(folder: string): string {
  return `tspin tab ${folder}`;
}

export function readTabState(folder: string): TabState | undefined {
  try {
    const state: TabState | null = JSON.parse(sessionStorage.getItem(storageKey(folder)) ?? "null");
    return state?.version === 1 ? state : undefined;
  } catch {
    return undefined;
  }
}

export function writeTabState(folder: string, state: Omit<TabState, "version">): void {
  try {
    sessionStorage.setItem(storageKey(folder), JSON.stringify({ version: 1, ...state }));
  } catch {
    // A reload then opens what a new tab would.
  }
}

/** Gives this tab's id, and lists it among `openTabs` until the tab closes. */
export function registerTab(last: TabState | undefined): string {
  // A duplicated tab starts with the state of its original.
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const id = last && navigation?.type === "reload" ? last.tab : nanoid();
  navigator.locks?.request(LOCK_PREFIX + id, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
  return id;
}

/** None are known on a page that is served over plain HTTP from another machine. */
export async function openTabs(): Promise<string[]> {
  const { held = [] } = (await navigator.locks?.query().catch(() => undefined)) ?? {};
  return held.flatMap(({ name }) => (name?.startsWith(LOCK_PREFIX) ? name.slice(LOCK_PREFIX.length) : []));
}
