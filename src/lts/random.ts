/** Returns numbers from 0 up to a bound. The same seed gives the same numbers (a Weyl sequence through MurmurHash3's mixer). */
export function seededRandom(seed: number): (bound: number) => number {
  let counter = seed | 0;
  return (bound) => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return Math.floor((((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32) * bound);
  };
}
