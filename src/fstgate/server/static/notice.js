// The line above the buttons. Each message names what it is about, and its button acts on that.

import { Failure } from "./api.js";
import { button, byId, div, fill, p } from "./dom.js";
import { chips } from "./text.js";

/** A failure stays until it is dealt with, whatever succeeds later. @type {Map<string, Child>} */
const failures = new Map();
/** @type {Child} */
let last;

const show = () => fill(byId("notice"), [...failures.values()], last);

/** @param {string} text @param {Child} [action] */
export function say(text, action) {
  last = text && div("notice", p("", chips(text)), action);
  show();
}

/** @param {string} subject */
export const clear = (subject) => failures.delete(subject) && show();

/** @param {string} subject @param {string} lead @param {unknown} error @param {() => unknown} [again] */
export function fail(subject, lead, error, again) {
  if (!(error instanceof Failure)) reportError(error);
  const known = error instanceof Failure ? error : undefined;
  const text = p("", chips(`${lead} ${known?.message ?? "The page has a fault. Reload it."}`));
  const retry = again && known?.code === "unreached" && button("Try again", again);
  const dismiss = button("×", () => clear(subject), { className: "plain", name: "Dismiss" });
  failures.set(subject, div("notice failure", text, div("row", retry, dismiss)));
  // That the next page did not come says nothing against the save before it.
  if (subject !== "page") last = undefined;
  show();
}

/** @type {Set<string>} */
const underWay = new Set();

/**
 * Does something on the server, and says how it went. Gives whether it worked.
 * @param {string} doing @param {string} failed @param {() => Promise<string | undefined>} work
 */
export async function attempt(doing, failed, work) {
  if (underWay.has(doing)) return false;
  underWay.add(doing);
  clear(doing);
  say(doing);
  try {
    say((await work()) ?? "");
    return true;
  } catch (error) {
    fail(doing, failed, error, () => attempt(doing, failed, work));
    return false;
  } finally {
    underWay.delete(doing);
  }
}
