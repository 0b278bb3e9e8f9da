// The lab's module imports this file and no other, so that a worker, which has no page, can load it too.

/** The functions that the lab calls. main.js puts them here, and in a worker the lab calls none. */
export const host = { pool: {}, storage: {} };
