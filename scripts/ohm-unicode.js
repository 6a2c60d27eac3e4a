// Replaces Ohm's table of Unicode classes in the bundle. Ohm compiles three dozen regular expressions when it is loaded,
// and a grammar over tokens uses none. These are the ones that its built-in rules name.
const unused = {
  test() {
    throw new Error("a grammar over tokens has no Unicode classes");
  },
};
export const UnicodeCategories = { Ll: unused, Lu: unused, Ltmo: unused };
export const UnicodeBinaryProperties = {};
