// Stands in for picocolors in the bundle. The real one opens standard output as a stream when it is loaded, to guess
// whether colours are wanted. Its version for browsers has none, and so serves wherever they are not.
export default {
  createColors: (coloured) =>
    (coloured
      ? require("../node_modules/picocolors/picocolors.js")
      : require("../node_modules/picocolors/picocolors.browser.js")
    ).createColors(coloured),
};
