// Fitting text into the columns of a table.

export interface ColumnWidth {
  /** The narrowest width at which the column is readable. */
  readonly least: number;
  /** The width at which nothing in it wraps. */
  readonly wanted: number;
}

/** Narrows the widest columns first. Gives nothing if there is no room for the least widths. */
export function shareWidth(demands: readonly ColumnWidth[], room: number): number[] | undefined {
  for (let cap = room; cap >= 0; cap--) {
    const widths = demands.map(({ least, wanted }) => Math.max(least, Math.min(wanted, cap)));
    if (widths.reduce((sum, width) => sum + width, 0) <= room) return widths;
  }
  return undefined;
}

const HANGING_INDENT = "  ";

/** Breaks between statements, or else after a space or a comma, where it can, and indents the lines after the first. */
export function folded(text: string, width: number, mostLines: number): string[] {
  const lines: string[] = [];
  let rest = text;
  while (rest.length > width) {
    const isLast = lines.length + 1 >= mostLines;
    const room = isLast ? width - "...".length : width;
    const gaps = [
      rest.lastIndexOf("; ", room - 1) + 1,
      Math.max(rest.lastIndexOf(" ", room), rest.lastIndexOf(",", room - 1) + 1),
    ];
    const end = gaps.find((gap) => gap > room / 3) ?? room;
    if (isLast) return [...lines, `${rest.slice(0, end)}...`];
    lines.push(rest.slice(0, end));
    rest = HANGING_INDENT + rest.slice(end).trimStart();
  }
  return [...lines, rest];
}
