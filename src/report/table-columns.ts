// Fitting text into the columns of a table.

export interface Demand {
  /** The column is useless if it is narrower. */
  readonly least: number;
  /** Nothing in it would wrap. */
  readonly wanted: number;
}

/** The widest columns give way first. Absent if there is no room for the least widths. */
export function shareWidth(demands: readonly Demand[], room: number): number[] | undefined {
  for (let cap = room; cap >= 0; cap--) {
    const widths = demands.map(({ least, wanted }) => Math.max(least, Math.min(wanted, cap)));
    if (widths.reduce((sum, width) => sum + width, 0) <= room) return widths;
  }
  return undefined;
}

const HANG = "  ";

/** Breaks after a space or a comma where it can, and indents the lines after the first. */
export function folded(text: string, width: number, mostLines: number): string[] {
  const lines: string[] = [];
  let rest = text;
  while (rest.length > width) {
    const isLast = lines.length + 1 >= mostLines;
    const room = isLast ? width - "...".length : width;
    const gap = Math.max(rest.lastIndexOf(" ", room), rest.lastIndexOf(",", room - 1) + 1);
    const end = gap > room / 3 ? gap : room;
    if (isLast) return [...lines, `${rest.slice(0, end)}...`];
    lines.push(rest.slice(0, end));
    rest = HANG + rest.slice(end).trimStart();
  }
  return [...lines, rest];
}
