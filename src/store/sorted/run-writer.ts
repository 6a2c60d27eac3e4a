// Puts together the pages whose parts the generated code has written.
import { Header, type Page, type PageStorage, type Run } from "./page.js";
import { type Regions, Writer } from "./regions.js";
import type { RunExports } from "./run-code.js";

export class RunWriter {
  private pages: Page[] = [];
  private words = 0;
  /** These two start at the writer. */
  private readonly ints: Int32Array;
  private readonly bytes: Uint8Array;

  constructor(
    readonly address: number,
    buffer: ArrayBufferLike,
    private readonly parts: Regions["writer"],
    private readonly storage: PageStorage,
  ) {
    this.ints = new Int32Array(buffer, address);
    this.bytes = new Uint8Array(buffer, address);
  }

  /** Drops whatever it has of a run that was not finished. */
  start(words: number): void {
    this.words = words;
    this.pages = [];
    this.clearPage();
  }

  private clearPage(): void {
    const { table, tableBits } = this.parts;
    if (this.ints[Writer.dictionary / 4] > 0) this.ints.fill(0, table / 4, table / 4 + 2 ** tableBits / 2);
    this.bytes.fill(0, 0, Writer.previous);
  }

  endPage(): void {
    const { ints, bytes } = this;
    const { page, tokens, blocks } = this.parts;
    const [states, tokenBytes, blockBytes] = [Writer.states, Writer.tokens, Writer.blocks].map((field) => ints[field / 4]);
    const tokensAt = Header.bytes + ints[Writer.dictionary / 4];
    const blocksAt = 4 * Math.ceil((tokensAt + tokenBytes) / 4);
    ints[(page + Header.tokens) / 4] = tokensAt;
    ints[(page + Header.tokensEnd) / 4] = tokensAt + tokenBytes;
    bytes.copyWithin(page + tokensAt, tokens, tokens + tokenBytes);
    bytes.copyWithin(page + blocksAt, blocks, blocks + blockBytes);
    const whole = bytes.subarray(page, page + blocksAt + blockBytes);
    const first = [...ints.subarray(blocks / 4, blocks / 4 + this.words)];
    this.pages.push({ first, states, bytes: whole.length, place: this.storage.put(whole) });
    this.clearPage();
  }

  /** It goes on with another run of the same width. */
  finish(code: RunExports): Run {
    code.endBlock(this.address);
    if (this.ints[Writer.states / 4] > 0) this.endPage();
    return this.pages.splice(0);
  }
}
