/** The first four keys are verdicts, so that `EXIT[verdict]` gives its exit code. */
export const EXIT = { holds: 0, "not-found": 0, violated: 1, incomplete: 3, badInput: 2, internalError: 70 } as const;
