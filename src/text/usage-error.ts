/** A request that cannot be met, such as an unknown check or a trail of another model. */
export class UsageError extends Error {}
