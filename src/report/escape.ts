// Control characters but tab and newline, and those that reorder text.
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is its purpose
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;
const PRINTABLE_ASCII = /^[ -~]*$/;

/** Users' text with its control characters spelled out, so that it cannot drive a terminal. Tabs and newlines stay. */
export function plain(text: string): string {
  return text.replace(CONTROL, (character) => {
    const code = character.charCodeAt(0);
    return code > 0xff ? `\\u${code.toString(16)}` : `\\x${code.toString(16).padStart(2, "0")}`;
  });
}

/** `plain`, on one line and with no tabs. */
export function plainLine(text: string): string {
  if (PRINTABLE_ASCII.test(text)) return text;
  return plain(text).replaceAll("\n", "\\n").replaceAll("\t", " ");
}
