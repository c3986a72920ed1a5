// What this browser remembers: who is reading, and whatever they typed that is not saved yet.

/** Stands in where the browser refuses to store. @type {Map<string, string>} */
const unstored = new Map();

/** @param {"localStorage" | "sessionStorage"} where */
const storage = (where) => ({
  /** @param {string} key */
  get(key) {
    try {
      return unstored.get(where + key) ?? window[where].getItem(key) ?? "";
    } catch {
      return "";
    }
  },
  /** @param {string} key @param {string} value Empty forgets it. */
  set(key, value) {
    try {
      unstored.delete(where + key);
      if (value) window[where].setItem(key, value);
      else window[where].removeItem(key);
    } catch {
      unstored.set(where + key, value);
    }
  },
});

export const kept = storage("localStorage");
export const thisTab = storage("sessionStorage");
addEventListener("beforeunload", (event) => {
  if ([...unstored].some(([key, value]) => key.includes("drafts") && value)) event.preventDefault();
});

/** Filled before any page is shown. */
export const about = /** @type {About} */ ({});

export const visitor = thisTab.get("visitor") || Math.random().toString(36).slice(2);
thisTab.set("visitor", visitor);

export const script = () =>
  about.scripts.find(({ name }) => name === kept.get("script"))?.name ?? about.script;

/** @returns {Record<string, Draft>} */
export const drafts = () => JSON.parse(kept.get(`drafts ${about.project}`) || "{}");

/** @param {string} key @param {Draft} [draft] With none, it is forgotten. */
export function keepDraft(key, draft) {
  kept.set(`drafts ${about.project}`, JSON.stringify({ ...drafts(), [key]: draft }));
  dispatchEvent(new Event("drafts"));
}

/** @returns {string[]} */
export const skipped = () => JSON.parse(thisTab.get(`skipped ${about.project}`) || "[]");

/** @param {string[]} keys */
export const keepSkipped = (keys) =>
  thisTab.set(`skipped ${about.project}`, JSON.stringify([...new Set(keys)].slice(-2000)));
