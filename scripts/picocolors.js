// Replaces picocolors in the bundle. The real one opens standard output as a stream when it is loaded, to guess
// whether colours are wanted. Its browser version does not, and has no colours, so it is used when they are off.
export default {
  createColors: (coloured) =>
    (coloured
      ? require("../node_modules/picocolors/picocolors.js")
      : require("../node_modules/picocolors/picocolors.browser.js")
    ).createColors(coloured),
};
