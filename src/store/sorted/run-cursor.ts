// Loads the pages that the generated code reads.
import { Header, type PageStorage, pageOf, type Run } from "./page.js";
import { Cursor, type Regions } from "./regions.js";

export class RunCursor {
  private run: Run = [];
  private pageIndex = 0;
  /** This one starts at the cursor. */
  private readonly ints: Int32Array;
  private readonly page: Uint8Array;

  constructor(
    readonly address: number,
    buffer: ArrayBufferLike,
    private readonly parts: Regions["cursor"],
    private readonly storage: PageStorage,
  ) {
    this.ints = new Int32Array(buffer, address, parts.bytes / 4);
    this.page = new Uint8Array(buffer, address + parts.page, parts.bytes - parts.page);
  }

  /** The run must have a page. */
  start(run: Run, from: ArrayLike<number>): void {
    this.run = run;
    this.load(pageOf(run, from));
  }

  /** Returns whether there was another. */
  turnPage(): boolean {
    if (this.pageIndex + 1 === this.run.length) return false;
    this.load(this.pageIndex + 1);
    return true;
  }

  seekPage(state: ArrayLike<number>): void {
    const index = pageOf(this.run, state);
    if (index > this.pageIndex) this.load(index);
  }

  private load(index: number): void {
    const { run, ints, parts } = this;
    const { bytes, first } = run[index];
    this.storage.get(run[index], this.page);
    this.pageIndex = index;
    const [tokens, tokensEnd] = [ints[(parts.page + Header.tokens) / 4], ints[(parts.page + Header.tokensEnd) / 4]];
    const start = this.address + parts.page;
    ints[Cursor.tokens / 4] = start + tokens;
    ints[Cursor.nextBlock / 4] = start + 4 * Math.ceil(tokensEnd / 4);
    ints[Cursor.blocksEnd / 4] = start + bytes;
    // What follows the blocks looks like one more, which starts where their tokens end.
    const beyond = (parts.page + bytes) / 4;
    if (index + 1 < run.length) ints.set(run[index + 1].first, beyond);
    else ints.fill(-1, beyond, beyond + first.length);
    ints[beyond + first.length + 1] = tokensEnd - tokens;
  }
}
