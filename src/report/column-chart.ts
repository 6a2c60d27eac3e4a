// SPIN's `-c`: a row per message, a column per process.
import type { ProcessView } from "../promela/interpreter/inspect.js";
import { channelName, formatMessage, type MessageEvent } from "../promela/interpreter/values.js";
import { inColumn, spinName } from "./spin-format.js";
import type { Printer } from "./style.js";

const PITCH = 4;

export class ColumnChart {
  private columns = 0;
  private headed = 0;

  constructor(private readonly print: Printer) {}

  addProcess({ pid, proctype }: ProcessView): void {
    this.columns = Math.max(this.columns, pid + 1);
    this.print(`proc ${pid} = ${spinName(proctype)}`);
  }

  addMessage(pid: number, { kind, channelId, channel, values }: MessageEvent): void {
    if (this.headed < this.columns) {
      this.headed = this.columns;
      this.print(`q\\p${Array.from({ length: this.columns }, (_, column) => inColumn(column, PITCH)).join("")}`);
    }
    const message = `${channelName(channel)}${kind === "send" ? "!" : "?"}${formatMessage(channel.type, values)}`;
    this.print(`${inColumn(channelId)}${".".padStart(PITCH).repeat(pid)}${" ".repeat(PITCH - 1)}${message}`);
  }
}
