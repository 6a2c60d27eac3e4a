// The cells and rows of the tables.

export function printRow(cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

/** All but the first column hold figures. */
export function printHead(title, columns) {
  console.log(`\n## ${title}\n`);
  printRow(columns);
  printRow(columns.map((_, index) => (index === 0 ? "---" : "--:")));
}

export const count = (value) => value.toLocaleString("en-US");

export function seconds(result) {
  if (!result) return "";
  if (result.failed) return "fails";
  return `${result.stopped ? "> " : ""}${result.seconds.toFixed(result.seconds < 0.2 ? 3 : 2)}`;
}

export function megabytes(result) {
  return result && !result.failed ? result.megabytes.toFixed(0) : "";
}

export function ratio(over, under) {
  if (!over || !under || over.failed || under.failed || (over.stopped && under.stopped)) return "";
  const bound = over.stopped ? "> " : under.stopped ? "< " : "";
  const value = over.seconds / under.seconds;
  return bound + value.toFixed(value < 0.5 ? 2 : 1);
}
