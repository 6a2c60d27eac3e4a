/** By the verdict, or by the outcome of a run. */
const BY_OUTCOME = {
  holds: 0,
  "not-found": 0,
  parsed: 0,
  violated: 1,
  error: 2,
  warnings: 2,
  incomplete: 3,
  crashed: 70,
} as const;

export const EXIT = { ...BY_OUTCOME, badInput: BY_OUTCOME.error, internalError: BY_OUTCOME.crashed } as const;
