// The pan.c that `spin -a` writes. It is C89 with POSIX, and also C++.
import { PAN_MACROS } from "../pan-flags.js";
import { AS_PAN, SIGNATURE, tspinCommand } from "./launcher.js";
import type { Snapshot } from "./snapshot.js";

/** These only make pan print or write more, which a script may be waiting for. */
export const OUTPUT_MACROS = ["PRINTF", "PUTPID", "SVDUMP", "SDUMP", "VAR_RANGES", "PEG", "VERBOSE", "CHECK"];

/** C89 promises only 509 characters in a string. */
const BYTES_PER_LINE = 100;

/** A question mark could start a trigraph. An octal escape always ends after three digits. */
function stringLiteral(bytes: Buffer): string {
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `"${bytes.toString("latin1").replace(/[^ -~]|[?"\\]/g, (found) => (/[?"\\]/.test(found) ? `\\${found}` : octal(found)))}"`;
}

function stringRows(text: string): string {
  const bytes = Buffer.from(text);
  const rowAt = (_: unknown, row: number): string =>
    `  ${stringLiteral(bytes.subarray(row * BYTES_PER_LINE, (row + 1) * BYTES_PER_LINE))},\n`;
  return Array.from({ length: Math.ceil(bytes.length / BYTES_PER_LINE) }, rowAt).join("");
}

/** A path may be longer than a string may be, so it is a list of characters. */
function characterList(path: string): string {
  const characters = [...Buffer.from(path)].map((byte) => {
    const character = String.fromCharCode(byte);
    return /[\w/.-]/.test(character) ? `'${character}'` : `'\\${byte.toString(8)}'`;
  });
  return `{${characters.join(",")},0}`;
}

export function panSource(snapshot: Snapshot): string {
  const [node, script] = tspinCommand();
  const macros = [...PAN_MACROS, ...OUTPUT_MACROS].map(
    (name) => `#ifdef ${name}\n  "-D${name}=" TSPIN_VALUE(${name}),\n#endif\n`,
  );
  return `/* ${SIGNATURE}. This program hands a model and its own flags to tspin. */

#define TSPIN_TEXT(x) #x
#define TSPIN_VALUE(x) TSPIN_TEXT(x)

/* This comes before the headers, which may have macros of the same names. */
static char tspin_flags[][64] = {
  "${AS_PAN}",
${macros.join("")}  "--"
};

#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200112L
#endif
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char tspin_node[] = ${characterList(node)};
static char tspin_script[] = ${characterList(script)};

static const char *const tspin_model[] = {
${stringRows(JSON.stringify(snapshot))}  "\\n"
};

static int tspin_fail(const char *what)
{
  perror(what);
  fputs("pan: ${SIGNATURE}; if tspin or Node has moved, run spin -a again\\n", stderr);
  return 1;
}

int main(int argc, char **argv)
{
  size_t flags = sizeof tspin_flags / sizeof *tspin_flags, used = 0, at;
  FILE *input = tmpfile();
  char **args;

  if (!input) return tspin_fail("pan: cannot make a temporary file");
  for (at = 0; at < sizeof tspin_model / sizeof *tspin_model; at++) fputs(tspin_model[at], input);
  if (fflush(input) != 0 || ferror(input) || dup2(fileno(input), 0) < 0 || lseek(0, 0, SEEK_SET) != 0)
    return tspin_fail("pan: cannot write a temporary file");

  args = (char **)calloc(flags + (size_t)argc + 3, sizeof *args);
  if (!args) return tspin_fail("pan");
  args[used++] = tspin_node;
  args[used++] = tspin_script;
  for (at = 0; at < flags; at++) args[used++] = tspin_flags[at];
  for (at = 1; at < (size_t)argc; at++) args[used++] = argv[at];
  execv(tspin_node, args);
  free(args);
  return tspin_fail(tspin_node);
}
`;
}
