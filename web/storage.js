// The lab's part of localStorage, as src/web/storage.rs asks. Each function throws where storage is blocked or full.

/** Other pages of the site share the storage, and one of them may be another copy of the lab. */
const PREFIX = `markov-lab:${new URL(".", location.href).pathname}:`;

/** @returns {string[]} */
export function keys() {
  return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
}

/** @param {string} key */
export function read(key) {
  return localStorage.getItem(PREFIX + key);
}

/**
 * @param {string} key
 * @param {string} text
 */
export function write(key, text) {
  localStorage.setItem(PREFIX + key, text);
}

/** @param {string} key */
export function remove(key) {
  localStorage.removeItem(PREFIX + key);
}
