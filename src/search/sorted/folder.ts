// What a sorted search asks of the folder that keeps it.
import type { Storable } from "../../lts/storable.js";
import type { FilePlace, Page, Sizes } from "../../store/sorted/page.js";
import type { ItemQueue } from "./item-queue.js";

/** The reasons for which a folder stops a search, or how those start. */
export const WORK_LIMITS = {
  space: "the work folder's disk is full",
  damage: "the work folder is damaged",
  access: "the work folder cannot be used",
  takeover: "another search has taken the work folder over",
} as const;

/** One thread's access. A full disk, and a page that is damaged or missing, throw a `LimitReached`. */
export interface PageFiles {
  /** Appends to this thread's file. */
  put(bytes: Uint8Array): FilePlace;
  get(page: Page, into: Uint8Array): void;
  /** Lets others read what has been put. The next page starts a new file. */
  endFile(): void;
}

/** The files of one search. */
export interface SearchFolder {
  readonly pages: PageFiles;
  /** The last checkpoint, if there is one. */
  load(): unknown;
  /** Makes the checkpoint and the files of these pages outlast a reboot, and then removes the search's other files. */
  save(checkpoint: unknown, pages: readonly Page[]): void;
  /** For the threads of this process, and those of the job's other tasks. All pages of its items must be in files. */
  newQueue(threads: number, sizes: Sizes, storable: Storable): ItemQueue | undefined;
  close(): void;
}

/** The folder of a verification, which no other may use until it is closed. */
export interface WorkFolder {
  /** Call it first, with whatever decides the searches. Throws a `UsageError` if the folder was made for anything else. */
  dedicate(identity: Readonly<Record<string, unknown>>): void;
  /** `name` must tell a search from all others of the check. */
  search(check: string, name: string): SearchFolder;
  /** For a check that has its verdict: keeps any `answer`, which is JSON, and removes the searches that did not come to their end. */
  settle(check: string, answer?: unknown): void;
  answerOf(check: string): unknown;
  close(): void;
}

/** The tasks that a scheduler has started together. */
export interface Job {
  readonly job: string;
  readonly tasks: number;
}
