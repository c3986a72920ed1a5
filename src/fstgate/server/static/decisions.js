// What has been decided: the terms, and every decision with enough beside it to judge it.

import { get } from "./api.js";
import { button, dialog, div, el, field, fill, form, p, reconcile, submit } from "./dom.js";
import { pager, searchBox, tab } from "./lists.js";
import { go, latest, link, place } from "./place.js";
import { undo } from "./saving.js";
import { about, script } from "./store.js";
import { chips, did, pairs, quoted, source, target } from "./text.js";

/** @param {Decision} one */
function decision(one) {
  const when = new Date(one.at).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
  const undone = !one.standing && one.action !== "undo";
  const name = `Undo: ${did(one).replace(/[⟦⟧]/g, "")}`;
  return el(
    "li",
    { className: "line" },
    p("said", el("b", {}, one.by), " ", chips(did(one))),
    one.action !== "undo" && pairs(one.forms),
    one.note && p("context", one.note),
    div(
      "status",
      el("span", {}, when, undone && " · undone"),
      one.can_undo && [
        link("Change", { view: "questions", at: one.key }, "button plain"),
        button("Undo", () => undo(one), { className: "plain", name, id: `undo-${one.id}` }),
      ],
    ),
  );
}

/** @param {Term} one */
function term({ source: text, texts, by }) {
  const change = link("Change", { view: "questions", at: `term:${text}` }, "button plain");
  change.setAttribute("aria-label", `Change ${quoted(text)}`);
  const translation = texts.length
    ? p("target", target(texts.join(", ")))
    : p("quiet", "Varies each time");
  return el(
    "li",
    { className: "line" },
    div("pair", source(text), translation),
    div("status", el("span", {}, by ? `Decided by ${by}` : "From your word lists"), change),
  );
}

async function addTerm() {
  const text = el("input", { required: true, autofocus: true, pattern: ".*\\S.*" });
  text.autocapitalize = "none";
  const given = await dialog("Add a term", (close) =>
    form(
      () => close(text.value.trim()),
      field(`The term in ${about.source?.name}`, text),
      div(
        "row",
        submit("Continue"),
        button("Cancel", () => close()),
      ),
    ),
  );
  if (given) go({ view: "questions", at: `term:${given}` });
}

/** @template T @param {string} route @param {(row: T) => Element} show @param {string} empty @returns {View} */
function listing(route, show, empty) {
  const [list, foot] = [el("ol", { className: "lines" }), div("")];
  const [search, turn, isTerms] = [searchBox("Search"), latest(), route === "terms"];
  const tabs = [
    tab("History", { view: "history" }, !isTerms),
    tab("Terms", { view: "terms" }, isTerms),
  ];
  const tools = div(
    "tools",
    el("nav", { className: "filters grow", "aria-label": "Which decisions" }, tabs),
    search.node,
  );
  return {
    node: div(
      "",
      div("title", el("h1", {}, "Decisions"), isTerms && button("Add a term", addTerm)),
      tools,
      list,
      foot,
    ),
    async update() {
      const [isCurrent, { q, page }] = [turn(), place()];
      /** @type {Paged<T>} */
      const found = await get(route, { q, page, script: script() });
      if (!isCurrent()) return;
      search.follow();
      reconcile(
        list,
        found.rows.map((row) => [row, () => show(row)]),
      );
      fill(foot, !found.total && p("empty", q ? "Nothing matches." : empty), pager(found));
    },
  };
}

export const history = () => listing("decided", decision, "Nothing has been decided yet.");
export const terms = () => listing("terms", term, "No term has been decided yet.");
