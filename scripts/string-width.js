// Replaces string-width in the bundle. yargs only measures our help text with it, which is ASCII,
// and the real one builds its Unicode tables when it is loaded: that took longer than verifying a small model.
export default function stringWidth(text) {
  return text.length;
}
