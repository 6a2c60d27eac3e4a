/** The search cannot go on, through no fault of the model. Its result is `incomplete`. */
export class LimitReached extends Error {}
