/** Below this, a loop is quicker than making a view to copy from. */
const SHORT_COPY_WORDS = 48;

/** V8 copies shared memory byte by byte unless both places lie alike to a boundary of eight. */
export function copyWords(from: Int32Array, source: number, to: Int32Array, target: number, count: number): void {
  if (count >= SHORT_COPY_WORDS && ((source ^ target ^ ((from.byteOffset ^ to.byteOffset) >> 2)) & 1) === 0)
    to.set(from.subarray(source, source + count), target);
  else for (let word = 0; word < count; word++) to[target + word] = from[source + word];
}

export function sameWords(first: Int32Array, at: number, second: Int32Array, from: number, count: number): boolean {
  for (let word = 0; word < count; word++) if (first[at + word] !== second[from + word]) return false;
  return true;
}
