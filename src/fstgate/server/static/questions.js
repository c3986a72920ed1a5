// One question at a time: whichever teaches or frees the most.

import { post } from "./api.js";
import { button, byId, div, el, fill, p, plural } from "./dom.js";
import { closePanel, Panel } from "./panel.js";
import { go, latest, link, note, place, refresh } from "./place.js";
import { about, drafts, keepSkipped, script, skipped, visitor } from "./store.js";
import { pairs, target } from "./text.js";

/** @param {string} key @returns {Promise<Question>} */
export const question = (key) =>
  post("question", { visitor, key, script: script(), skipped: key ? [] : skipped() });

/**
 * Whether a card in the panel must make way for a newer one. One that is being typed in never does
 * for news alone, so an answer cannot overrule a decision that its maker has not seen.
 * @param {Panel} panel @param {Card} card
 */
export const isOutdated = (panel, card) =>
  panel.card.base !== card.base && panel.card.seen === card.seen && !drafts()[card.key];

/** @returns {View} */
export function questions() {
  const [node, turn] = [div("narrow"), latest()];
  /** @type {Panel | undefined} */
  let panel;
  const next = () => go({ at: "" });
  const skip = () => {
    if (panel) keepSkipped([...skipped(), panel.card.key]);
    next();
  };
  return {
    node,
    async update(cause) {
      const isCurrent = turn();
      const found = await question(place().at);
      if (!isCurrent()) return;
      const { card } = found;
      if (!card) {
        panel = undefined;
        closePanel();
        return fill(node, finished(found));
      }
      note({ at: card.key });
      if (cause === "news" && panel?.card.key === card.key && !isOutdated(panel, card)) {
        return panel.tell(card, found.shared);
      }
      const wasTyping = document.activeElement instanceof HTMLTextAreaElement;
      panel = new Panel(card, { next, skip });
      panel.tell(card, found.shared);
      fill(node, el("article", { className: "card" }, panel.news, BODIES[card.kind](panel)));
      byId("scroller").scrollTop = 0;
      if (!wasTyping && !byId("bar").contains(document.activeElement))
        byId("asked").focus({ preventScroll: true });
    },
  };
}

/** @param {string} text @param {Child} subject */
const asked = (text, subject) =>
  el("h1", { id: "asked", tabIndex: -1 }, el("span", { className: "eyebrow" }, text), subject);

/** As large as its longest unbroken part allows. @param {string} text @param {Child} content */
function headword(text, content) {
  const node = el("span", { className: "headword" }, content);
  const letters = Math.max(...text.split(/[-\s]/).map((part) => part.length));
  node.style.setProperty("--letters", `${letters * (/[\u1400-\u167f]/.test(text) ? 1.3 : 1)}`);
  return node;
}

/** @param {Row[]} rows */
const examples = (rows) =>
  rows.map((row) =>
    div("example", div("", pairs(row.forms)), link("Open", { view: "read", at: row.key })),
  );

/** @param {Card} card @param {import("./place.js").Place} all */
const others = ({ sentences, reaches }, all) =>
  sentences.length > 1 && [
    el("h2", {}, "Also used in"),
    examples(sentences.slice(1)),
    reaches > sentences.length &&
      p("", link(`See them all (${reaches})`, { view: "read", ...all })),
  ];

/** @type {Record<Card["kind"], (panel: Panel) => Child>} */
const BODIES = {
  word(panel) {
    const { card } = panel;
    const why = card.fragment
      ? "The checker knows it only as part of a word."
      : "The checker does not know it.";
    const frees = card.releases
      ? `, and your answer frees ${card.releases.toLocaleString("en")}`
      : "";
    return [
      asked("Is this word right?", headword(card.title, target(card.title))),
      p(
        "quiet",
        !card.decisions.length && `${why} `,
        `It is in ${plural(card.reaches, "sentence")}${frees}.`,
      ),
      card.parts && p("quiet", "It seems to be built from ", target(card.parts), "."),
      card.siblings.length &&
        p("quiet", "It also stands as ", target(card.siblings.join(", ")), "."),
      examples(card.sentences.slice(0, 1)),
      panel.offers("Or did it mean one of these?"),
      panel.editor.node,
      div("row", panel.nameButton()),
      others(card, { word: card.roman }),
    ];
  },
  term(panel) {
    const { card } = panel;
    const term = el("span", { lang: about.source?.code }, card.title);
    return [
      asked(`How do you say this in ${about.target.name}?`, headword(card.title, term)),
      p(
        "quiet",
        `Your answer is used in ${plural(card.reaches, "sentence")}.`,
        card.name && " It looks like a name.",
      ),
      examples(card.sentences.slice(0, 1)),
      panel.offers("Choose one, or write your own"),
      panel.editor.node,
      div("row", panel.nameButton()),
      others(card, { q: card.title }),
    ];
  },
  sentence(panel) {
    const { card } = panel;
    const ask = card.base
      ? "Is this how you would say it?"
      : `How do you say this in ${about.target.name}?`;
    return [
      asked(ask, ""),
      card.reaches &&
        p("quiet", `Your wording teaches the model for ${plural(card.reaches, "other sentence")}.`),
      card.row?.context && p("quiet", `Note: ${card.row.context}`),
      panel.editor.node,
      panel.offers("Other ways to say it"),
    ];
  },
};

/** @param {Question} found */
function finished({ skipped: passed, taken }) {
  const again = () => {
    keepSkipped([]);
    refresh();
  };
  return el(
    "article",
    { className: "card" },
    el("h1", {}, about.has_text ? "No questions are waiting" : "There is nothing to ask yet"),
    p(
      "quiet",
      about.has_text
        ? "Thank you. Next, read the translation through."
        : "Questions come once a document is added.",
    ),
    taken && p("quiet", `Other speakers have ${plural(taken, "question")} open.`),
    div(
      "row",
      about.has_text && link("Read the translation", { view: "read" }, "button primary"),
      link("Go to the documents", { view: "documents" }, "button"),
      passed && button(`Go back to the ${passed} that you passed over`, again),
    ),
  );
}
