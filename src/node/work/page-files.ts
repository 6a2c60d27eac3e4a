// The pages of one search in files. A file is written once, by one thread, and is only read after that.
import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { PageFiles } from "../../search/sorted/folder.js";
import type { FilePlace, Page } from "../../store/sorted/page.js";
import { damaged, isMissing, onDisk } from "./stored-files.js";

const MOST_OPEN_FILES = 128;

export const PAGE_FILE = /^[0-9a-f]{16}-\d+\.pages$/;

export class FolderPages implements PageFiles {
  /** Tells its files from those of any other thread, machine or session. */
  private readonly tag = Buffer.from(crypto.getRandomValues(new Uint8Array(8))).toString("hex");
  private files = 0;
  private writing?: { readonly file: string; readonly descriptor: number; bytes: number };
  private readonly reading = new Map<string, number>();

  constructor(private readonly folder: string) {}

  put(bytes: Uint8Array): FilePlace {
    if (!this.writing) {
      const file = `${this.tag}-${this.files++}.pages`;
      this.writing = { file, descriptor: onDisk(() => openSync(join(this.folder, file), "wx")), bytes: 0 };
    }
    const { writing } = this;
    const { file, descriptor, bytes: offset } = writing;
    try {
      onDisk(() => writeFileSync(descriptor, bytes));
    } catch (error) {
      // Part of the page may have been written, so no other can follow it.
      this.endFile();
      throw error;
    }
    writing.bytes += bytes.length;
    return { file, offset, checksum: crc32(bytes) };
  }

  private open(file: string): number {
    if (this.reading.size >= MOST_OPEN_FILES) this.closeReading();
    try {
      const descriptor = openSync(join(this.folder, file), "r");
      this.reading.set(file, descriptor);
      return descriptor;
    } catch (error) {
      throw isMissing(error) ? damaged(file) : error;
    }
  }

  get({ place, bytes }: Page, into: Uint8Array): void {
    const { file, offset, checksum } = place as FilePlace;
    const read = onDisk(() => readSync(this.reading.get(file) ?? this.open(file), into, 0, bytes, offset));
    if (read !== bytes || crc32(into.subarray(0, bytes)) !== checksum) throw damaged(file);
  }

  private closeReading(): void {
    for (const descriptor of this.reading.values()) closeSync(descriptor);
    this.reading.clear();
  }

  endFile(): void {
    const { writing } = this;
    this.writing = undefined;
    this.closeReading();
    if (writing) onDisk(() => closeSync(writing.descriptor));
  }
}
