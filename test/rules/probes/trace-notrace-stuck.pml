/* Fails: like a trace, a notrace that still watches must be at an end label when the system sticks. */
chan c = [2] of { bit };
init { c!1; end: false }
notrace { c!1; c!1 }
