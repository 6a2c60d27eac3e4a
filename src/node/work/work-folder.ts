// A work folder. Besides its lock it has a file that says what it is for, a folder for each search, one for the queue,
// and a file for each counterexample.
import { mkdirSync, rmdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import manifest from "../../../package.json" with { type: "json" };
import { LimitReached } from "../../budget/budget.js";
import type { Host } from "../../search/host.js";
import { type Job, type SearchFolder, WORK_LIMITS, type WorkFolder } from "../../search/sorted/folder.js";
import type { FilePlace } from "../../store/sorted/page.js";
import { UsageError } from "../../text/usage-error.js";
import { unlessFailing } from "../unless-failing.js";
import { FolderQueue, QUEUE_FILE, QueueFiles } from "./folder-queue.js";
import { type FolderLock, lockFolder } from "./lock.js";
import { FolderPages, PAGE_FILE } from "./page-files.js";
import { damaged, namesIn, onDisk, readWhole, removeAll, sync, UNFINISHED, writeWhole } from "./stored-files.js";

export const WORK_FORMAT = 1;
const PURPOSE = "tspin.work";
const CHECKPOINT = "checkpoint";
const QUEUE_FOLDER = /^tspin\.queue\.\d+$/;

export const queueFolderOf = (folder: string, session: number): string => join(folder, `tspin.queue.${session}`);

function digestOf(...parts: readonly unknown[]): string {
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}

function readJson(path: string): Record<string, unknown> | undefined {
  const bytes = readWhole(path);
  return bytes && JSON.parse(bytes.toString());
}

function writeJson(path: string, value: unknown): void {
  writeWhole(path, Buffer.from(`${JSON.stringify(value)}\n`), true);
}

/** Leaves the folder if it has anything else. */
function removeFolder(folder: string, isOwn: (name: string) => boolean): void {
  removeAll(folder, isOwn);
  unlessFailing(() => rmdirSync(folder));
}

export class NodeWorkFolder implements WorkFolder {
  private readonly folder: string;
  private readonly lock: FolderLock;
  private readonly queue: QueueFiles;
  private purpose: unknown;

  constructor(
    private readonly path: string,
    private readonly host: Host,
    private readonly job?: Job,
  ) {
    this.lock = lockFolder(path, job?.job);
    this.folder = resolve(path);
    this.queue = new QueueFiles(queueFolderOf(this.folder, this.lock.session));
  }

  private removeQueues(): void {
    for (const name of namesIn(this.folder).filter((own) => QUEUE_FOLDER.test(own)))
      removeFolder(join(this.folder, name), (file) => QUEUE_FILE.test(file));
  }

  dedicate(identity: Readonly<Record<string, unknown>>): void {
    const file = join(this.folder, PURPOSE);
    const refuse = (complaint: string): never => {
      throw new UsageError(`the work folder '${this.path}' ${complaint}; name another, or remove its tspin.* to start afresh`);
    };
    const wanted = JSON.parse(JSON.stringify({ format: WORK_FORMAT, version: manifest.version, ...identity }));
    let found: Record<string, unknown> | undefined;
    try {
      found = readJson(file);
      if (!found) writeJson(file, wanted);
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      throw new UsageError(`cannot use '${this.path}': ${error.message}`);
    }
    const differs = (key: string): boolean => found !== undefined && !isDeepStrictEqual(found[key], wanted[key]);
    if (differs("format") || differs("version")) refuse(`was written by another release of tspin (${found?.version})`);
    if (differs("model")) refuse("holds the search of another model");
    const option = Object.keys({ ...found, ...wanted }).find(differs);
    if (option) refuse(`holds a search with other options (${option})`);
    this.purpose = wanted;
    this.removeQueues();
  }

  private prefixOf(check: string): string {
    return `tspin.search.${digestOf(this.purpose, check)}.`;
  }

  private confirmLock(): void {
    if (!this.lock.isHeld()) throw new LimitReached(WORK_LIMITS.takeover);
  }

  search(check: string, name: string): SearchFolder {
    const key = this.prefixOf(check) + digestOf(name);
    const folder = join(this.folder, key);
    const checkpoint = join(folder, CHECKPOINT);
    onDisk(() => {
      for (const own of [folder, this.queue.folder]) mkdirSync(own, { recursive: true });
    });
    const pages = new FolderPages(folder);
    /** Those of the last checkpoint. */
    let durable = new Set<string>();
    const sweep = (): void => removeAll(folder, (file) => PAGE_FILE.test(file) && !durable.has(file));
    return {
      pages,
      load() {
        const stored = readJson(checkpoint);
        if (stored && stored.key !== key) throw damaged(checkpoint);
        durable = new Set(stored?.files as string[] | undefined);
        sweep();
        return stored?.search;
      },
      save: (search, kept) => {
        const files = new Set(kept.map(({ place }) => (place as FilePlace).file));
        pages.endFile();
        for (const file of files) if (!durable.has(file)) onDisk(() => sync(join(folder, file)));
        this.confirmLock();
        writeJson(checkpoint, { key, files: [...files], search });
        durable = files;
        sweep();
      },
      close: () => {
        unlessFailing(() => pages.endFile());
      },
      newQueue: (threads, sizes, storable) => {
        const tasks = this.job?.tasks ?? 1;
        const newSetup = () => ({ pages: join("..", key), sizes, nextState: storable.forProcess() });
        return threads * tasks > 1 ? new FolderQueue(this.queue, newSetup, this.host, threads, tasks) : undefined;
      },
    };
  }

  private answerFileOf(check: string): string {
    return join(this.folder, `tspin.answer.${digestOf(this.purpose, check)}`);
  }

  answerOf(check: string): unknown {
    const file = this.answerFileOf(check);
    const stored = readJson(file);
    if (stored && stored.key !== basename(file)) throw damaged(file);
    return stored?.answer;
  }

  settle(check: string, answer?: unknown): void {
    if (!this.lock.isHeld()) return;
    const file = this.answerFileOf(check);
    // A full disk must not cost the verdict.
    if (answer) unlessFailing(() => writeJson(file, { key: basename(file), answer }));
    for (const name of namesIn(this.folder).filter((own) => own.startsWith(this.prefixOf(check)))) {
      const folder = join(this.folder, name);
      const isOver = isDeepStrictEqual(unlessFailing(() => readJson(join(folder, CHECKPOINT)))?.files, []);
      // The checkpoint goes first, since it would be damaged without its pages.
      removeAll(folder, (file) => file === CHECKPOINT + UNFINISHED || (file === CHECKPOINT && !isOver));
      removeFolder(folder, (file) => PAGE_FILE.test(file));
    }
  }

  close(): void {
    if (this.purpose && this.lock.isHeld()) this.removeQueues();
    this.lock.release();
  }
}
