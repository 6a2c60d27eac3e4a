/** SPIN's flags that shape the output of a simulation or a replay. */
export interface DisplayOptions {
  /** `-p`: a line per step. */
  readonly steps?: boolean;
  /** `-g` */
  readonly globals?: boolean;
  /** `-l` */
  readonly locals?: boolean;
  /** `-s` */
  readonly sends?: boolean;
  /** `-r` */
  readonly receives?: boolean;
  /** `-c`: a chart of the messages, with a column per process. */
  readonly columns?: boolean;
  /** `-T`: `printf` output is not indented by pid. */
  readonly noIndent?: boolean;
  /** `-b`: no `printf` output. */
  readonly noPrint?: boolean;
  /** `-jN`: the steps before this one are not shown. */
  readonly skip?: number;
  /** `-uN` */
  readonly maxSteps?: number;
}
