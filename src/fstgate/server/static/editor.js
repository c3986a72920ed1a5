// The boxes of one card. What is typed is kept in this browser at once, and checked as it stands.

import { post } from "./api.js";
import { box, finder } from "./box.js";
import { button, div, el, fill, p } from "./dom.js";
import { about, drafts, keepDraft, script } from "./store.js";
import { CHIP, chips, glosses, quoted, source, target } from "./text.js";

const PAUSE_MS = 250;

/** @param {Card} card @param {number} at */
function labelOf(card, at) {
  if (card.kind === "word") return "The right word";
  if (card.kind === "term")
    return at ? "Another way to say it, if there is one" : "Your translation";
  return card.row?.forms[at].label || "Translation";
}

export class Editor {
  #timer = 0;
  #verdict = el("div", { className: "verdict", role: "status" });
  #keys = div("keys");
  #gloss = div("");
  #current = 0;
  onEnter = () => {};
  onChange = () => {};

  /** @param {Card} card */
  constructor(card) {
    const draft = drafts()[card.key];
    this.card = card;
    this.origin = { base: draft?.base ?? card.base, script: draft?.script ?? script() };
    this.boxes = card.start.map((start, at) => {
      const [label, text] = [labelOf(card, at), draft ? (draft.texts[at] ?? "") : start];
      const onInput = () => this.#changed();
      const one = box({ id: `box-${at}`, label, text, onInput, onEnter: () => this.onEnter() });
      one.area.onfocus = () => {
        this.#current = at;
      };
      return one;
    });
    const fields = this.boxes.map((one, at) => this.#field(one.node, at));
    this.node = div("editor", fields, this.#keys, this.#verdict, this.#gloss);
    this.#show();
  }

  get texts() {
    return this.boxes.map(({ area }) => area.value);
  }

  get isEmpty() {
    return !this.texts.join("").trim();
  }

  get isEdited() {
    return this.texts.some((text, at) => text !== this.card.start[at].replaceAll("\r\n", "\n"));
  }

  /** What the server needs to know of the boxes. */
  get typed() {
    const { base, script: typed_in } = this.origin;
    return { key: this.card.key, texts: this.texts, base, typed_in, script: script() };
  }

  /** @param {string[]} texts */
  put(texts) {
    texts.forEach((text, at) => {
      this.boxes[at].area.value = text;
      this.boxes[at].paint();
    });
    this.#changed();
  }

  /** @param {Doubt} doubt @param {string} word */
  mend(doubt, word) {
    this.put(this.texts.map((text) => text.replace(finder(doubt.spellings), () => word)));
  }

  /** @param {HTMLElement} node @param {number} at */
  #field(node, at) {
    const form = this.card.row?.forms[at];
    if (form)
      return div("pair", form.label && p("form-label", form.label), source(form.source), node);
    return div("field", el("label", { htmlFor: `box-${at}` }, labelOf(this.card, at)), node);
  }

  #changed() {
    const { key, title } = this.card;
    keepDraft(key, this.isEdited ? { ...this.origin, texts: this.texts, title } : undefined);
    this.#show();
    this.onChange();
  }

  #startAgain() {
    this.origin = { base: this.card.base, script: script() };
    this.put(this.card.start);
  }

  #show() {
    const letters = about.scripts.find(({ name }) => name === script())?.letters ?? about.letters;
    const wanted = this.card.row?.forms.flatMap((form) => form.source.match(CHIP) ?? []) ?? [];
    fill(
      this.#keys,
      [...letters, ...new Set(wanted)].map((text, at) => {
        const insert = () => this.boxes[this.#current].insert(text);
        const shortcut =
          at < letters.length ? `Alt+${text.normalize("NFD")[0].toUpperCase()}` : undefined;
        const key = button(chips(text), insert, {
          className: "key",
          id: `key-${at}`,
          key: shortcut,
        });
        key.onpointerdown = (event) => event.preventDefault(); // the phone's keyboard stays up
        return key;
      }),
      this.isEdited && button("Discard my text", () => this.#startAgain(), { className: "plain" }),
    );
    clearTimeout(this.#timer);
    // A verdict is only ever for the text that is shown.
    const edited = this.isEdited && !this.isEmpty;
    fill(this.#verdict, edited && p("quiet", "Checking…"));
    this.#meanings(this.isEdited ? [] : this.card.gloss);
    if (edited) this.#timer = window.setTimeout(() => this.#check(), PAUSE_MS);
    else if (!this.isEdited) this.#asDrafted();
  }

  #asDrafted() {
    const doubted =
      this.card.row?.forms.flatMap(({ pieces }) => pieces.filter((one) => one.mark)) ?? [];
    const words = [...new Set(doubted.map(({ text }) => text))];
    for (const one of this.boxes) one.paint(words);
    fill(
      this.#verdict,
      this.card.problems.map((problem) => p("warning", chips(`Please check: ${problem}.`))),
      words.length && p("warning", `The checker does not know ${words.map(quoted).join(", ")}.`),
    );
  }

  async #check() {
    const asked = this.typed;
    /** @type {Attempt | undefined} */
    const found = await post("attempt", asked).catch(() => undefined);
    if (JSON.stringify(asked) !== JSON.stringify(this.typed)) return;
    if (!found) {
      const again = button("Check again", () => this.#show(), { className: "plain" });
      return fill(this.#verdict, p("warning", "Not checked: the server did not answer. ", again));
    }
    for (const one of this.boxes) one.paint(found.doubts.flatMap((doubt) => doubt.spellings));
    const reads = found.reads.filter((text) => !asked.texts.some((own) => own.trim() === text));
    fill(
      this.#verdict,
      found.refusal && p("warning", chips(found.refusal)),
      found.doubts.map((doubt) => doubtLine(doubt, (word) => this.mend(doubt, word))),
      !found.refusal && !found.doubts.length && p("good", "No word is in doubt."),
      reads.map((text) =>
        p("reads", el("span", { className: "quiet" }, "It will read: "), target(text)),
      ),
    );
    this.#meanings(found.gloss);
  }

  /** @param {Gloss[]} lines */
  #meanings(lines) {
    fill(this.#gloss, lines.length && [el("h2", {}, "What the words say"), glosses(lines)]);
  }
}

/** @param {Doubt} doubt @param {(word: string) => void} choose */
export const doubtLine = (doubt, choose) =>
  div(
    "doubt-line",
    p(
      "warning",
      `The checker does not know ${quoted(doubt.word)}.`,
      doubt.suggestions.length && " Did you mean:",
    ),
    div(
      "row",
      doubt.suggestions.map((near) =>
        button(target(near), () => choose(near), { className: "word" }),
      ),
    ),
  );
