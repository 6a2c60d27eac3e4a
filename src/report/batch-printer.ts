// The fast way to print step lines and `printf` output: many steps at once, from pieces that are kept as bytes.
import type { Layout } from "../promela/codegen/layout/layout.js";
import { NO_PARTNER } from "../promela/codegen/lower/target.js";
import { MoveTable, type Participant, pidOf } from "../promela/interpreter/interpreter.js";
import { formatPrint, type Piece, type Print, piecesOf } from "../promela/interpreter/print-format.js";
import type { StepBatch } from "../promela/simulation/random-walk.js";
import { ByteWriter, utf8 } from "./byte-writer.js";
import { plain } from "./escape.js";
import { NUMBER_WIDTH } from "./spin-format.js";

export interface BatchFormat {
  /** The number of the first step that gets a line. */
  readonly firstShown: number;
  /** What follows the number. */
  stepText(participant: Participant): string;
  indentOf(pid: number): string;
  printOf(statementId: number): Print;
}

interface Template {
  readonly print: Print;
  readonly pieces: readonly (Uint8Array | Exclude<Piece, string>)[];
  /** Whether the output ends a line. Unknown unless the format ends with fixed text. */
  readonly endsLine?: boolean;
}

const NEWLINE = utf8("\n");

export class BatchPrinter {
  private readonly out: ByteWriter;
  private readonly lines: MoveTable<Uint8Array>;
  private readonly indents: Uint8Array[] = [];
  private readonly templates: Template[] = [];
  private midLine = false;
  /** How many of the batch's movers and partners are done. */
  private done = 0;

  constructor(
    layout: Layout,
    private readonly format: BatchFormat,
    write: (bytes: Uint8Array) => void,
  ) {
    this.out = new ByteWriter(write);
    this.lines = new MoveTable(layout, (participant) => utf8(format.stepText(participant)));
  }

  /** Takes and gives whether the model's output has left a line open. */
  print(batch: StepBatch, midLine: boolean): boolean {
    const { moves, start, length } = batch;
    this.midLine = midLine;
    this.done = 2 * Math.min(length, Math.max(0, this.format.firstShown - start - 1));
    batch.forEachPrint((step, statementId, values) => {
      // In a rendezvous only the receiver can print.
      const printer = moves[2 * step + 1] === NO_PARTNER ? 2 * step : 2 * step + 1;
      if (this.done < printer) this.printLines(batch, printer);
      this.printOutput(this.templateOf(statementId), values, pidOf(moves[printer]));
    });
    this.printLines(batch, 2 * length);
    this.out.flush();
    return this.midLine;
  }

  private printLines({ moves, codes, start }: StepBatch, end: number): void {
    const { out, lines } = this;
    let at = this.done;
    for (; at < end; at++) {
      if (moves[at] === NO_PARTNER) continue;
      if (this.midLine) out.bytes(NEWLINE);
      this.midLine = false;
      out.integer(start + (at >> 1) + 1, NUMBER_WIDTH);
      out.bytes(lines.get(moves[at], codes[at]));
    }
    this.done = at;
  }

  private templateOf(statementId: number): Template {
    const known = this.templates[statementId];
    if (known) return known;
    const print = this.format.printOf(statementId);
    const last = piecesOf(print).at(-1);
    const pieces = piecesOf(print).map((piece) => (typeof piece === "string" ? utf8(plain(piece)) : piece));
    this.templates[statementId] = { print, pieces, endsLine: typeof last === "string" ? last.endsWith("\n") : undefined };
    return this.templates[statementId];
  }

  private printOutput({ print, pieces, endsLine }: Template, values: readonly number[], pid: number): void {
    const { out } = this;
    const whole = endsLine === undefined ? formatPrint(print, values) : undefined;
    if (whole === "") return;
    this.indents[pid] ??= utf8(this.format.indentOf(pid));
    out.bytes(this.indents[pid]);
    this.midLine = !(endsLine ?? whole?.endsWith("\n"));
    if (whole !== undefined) {
      this.printText(whole);
      return;
    }
    let next = 0;
    for (const piece of pieces) {
      if (typeof piece !== "function") out.bytes(piece);
      else if (piece === String) out.integer(values[next++]);
      else this.printText(piece(values[next++]));
    }
  }

  private printText(text: string): void {
    if (!this.out.printable(text)) this.out.bytes(utf8(plain(text)));
  }
}
