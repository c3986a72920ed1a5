// What the long lists share: a search box and pages, both held in the address.

import { div, el, p } from "./dom.js";
import { go, link, place } from "./place.js";

const PAUSE_MS = 250;

/** @param {string} label */
export function searchBox(label) {
  const node = el("input", {
    type: "search",
    id: "search",
    placeholder: label,
    "aria-label": label,
  });
  node.setAttribute("aria-keyshortcuts", "/");
  let timer = 0;
  node.oninput = () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      timer = 0;
      // One step back leaves the search, however many letters it has.
      if (node.isConnected)
        go({ q: node.value, page: "", at: "" }, { replace: Boolean(place().q) });
    }, PAUSE_MS);
  };
  return {
    node,
    follow() {
      if (!timer && node.value !== place().q) node.value = place().q;
    },
  };
}

/** @param {Paged<unknown>} paged */
export function pager({ page, pages }) {
  /** @param {string} label @param {number} to */
  const step = (label, to) =>
    to >= 1 && to <= pages && link(label, { page: `${to}`, at: "" }, "button");
  return div(
    "pager",
    pages > 1 && [
      step("Previous", page - 1),
      p("quiet", `Page ${page} of ${pages}`),
      step("Next", page + 1),
    ],
  );
}

/** @param {Child} label @param {import("./place.js").Place} to @param {boolean} current */
export function tab(label, to, current) {
  const node = link(label, to);
  node.id = `tab-${Object.values(to).join("-")}`;
  if (current) node.setAttribute("aria-current", "page");
  return node;
}
