// Where the reader is. The address holds all of it, so reload and Back keep it.

import { el } from "./dom.js";

const START = { view: "", doc: "", state: "", q: "", word: "", page: "", at: "" };
/** @typedef {Partial<typeof START>} Place */

export function place() {
  const [view, query] = location.hash.replace(/^#\/?/, "").split("?");
  return { ...START, ...Object.fromEntries(new URLSearchParams(query)), view };
}

/** Another page starts afresh, and the same page keeps what is not named. @param {Place} changes */
function address(changes) {
  const { view, ...rest } = { ...(changes.view ? START : place()), ...changes };
  const query = new URLSearchParams(Object.entries(rest).filter(([, value]) => value));
  return `#/${view}${query.size ? `?${query}` : ""}`;
}

/** Changes the address alone. @param {Place} changes */
export const note = (changes) => history.replaceState(null, "", address(changes));

/** @param {Place} changes */
export function go(changes, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address(changes));
  dispatchEvent(new Event("hashchange"));
}

/** Shows what the server now has, at the same place. */
export const refresh = () => dispatchEvent(new Event("news"));

/** @param {Child} label @param {Place} changes */
export const link = (label, changes, className = "") =>
  el("a", { href: address(changes), className }, label);

/** Gives a test of whether a reply is still the one that is waited for. */
export function latest() {
  let turn = 0;
  return () => {
    const [mine, view] = [++turn, place().view];
    return () => mine === turn && view === place().view;
  };
}
