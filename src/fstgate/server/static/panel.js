// One open card: its editor, what is offered, and the three buttons that always stand in one place.

import { button, byId, div, el, fill, p, SETTLE_MS } from "./dom.js";
import { Editor } from "./editor.js";
import { decide, likesOf, saving } from "./saving.js";
import { did, target } from "./text.js";

/** @type {Record<string, string>} */
const ORIGINS = {
  model: "from the model",
  memory: "from your translations",
  dictionary: "from your dictionary",
  reviewer: "from a speaker",
};

/** @type {Panel | undefined} */
let open;
addEventListener("saving", () => open?.showButtons());

export function closePanel() {
  open = undefined;
  fill(byId("bar"));
}

/** The key of the card that is before the reader. */
export const openKey = () => open?.card.key ?? "";

/** @param {string} word @param {string} rest */
const label = (word, rest) => el("span", {}, word, el("span", { className: "rest" }, rest));

export class Panel {
  #settled = false;
  #news = el("div", { role: "status" });

  /** @param {Card} card @param {{next: () => void, skip: () => void}} moves */
  constructor(card, moves) {
    this.card = card;
    this.moves = moves;
    this.editor = new Editor(card);
    this.editor.onChange = () => this.showButtons();
    this.editor.onEnter = () => this.editor.isEmpty || this.#decide("approve");
    this.tell(card);
    if (card.kind === "word") likesOf(card);
    open = this;
    this.showButtons();
    setTimeout(() => {
      this.#settled = true;
      this.showButtons();
    }, SETTLE_MS);
  }

  get news() {
    return this.#news;
  }

  /** Says what stands decided, by now. @param {Card} card */
  tell(card, shared = false) {
    const { kind, decisions } = card;
    fill(
      this.#news,
      decisions.map((one) =>
        p(
          "aside",
          target(
            `${one.by} ${kind === "sentence" ? `${one.action.replace(/e$/, "")}ed this` : did(one)}.`,
          ),
        ),
      ),
      shared && !decisions.length && p("aside", "Someone else has this open too."),
    );
  }

  /** @param {string} heading */
  offers(heading) {
    const buttons = this.card.offers.map(({ texts, origin, sense }, at) => {
      const note = [sense, ORIGINS[origin]].filter(Boolean).join(" · ");
      const text = [target(texts.join(" / ")), note && el("small", {}, note)];
      return button(text, () => this.editor.put(texts), { className: "word", key: `${at + 1}` });
    });
    return buttons.length > 0 && [el("h2", {}, heading), div("row", buttons)];
  }

  nameButton() {
    return button("It is a name", () => this.#decide("name"), { key: "Shift+N", id: "name" });
  }

  showButtons() {
    if (open !== this) return;
    const { card, editor } = this;
    const [busy, isTerm] = [saving.has(card.key), card.kind === "term"];
    const needsText = card.kind !== "word" && editor.isEmpty;
    const own = isTerm || needsText || (editor.isEdited && !editor.isEmpty);
    const yes = own
      ? label("Save", card.kind === "word" ? " this word" : " this")
      : label("Yes", ", it is right");
    const no = isTerm ? "It varies" : label("No", ", it is wrong");
    const approve = () => (needsText ? editor.boxes[0].area.focus() : this.#decide("approve"));
    const bar = byId("bar");
    if (!bar.children.length) {
      fill(
        bar,
        ["no", "skip", "yes"].map((id) => button("", () => {}, { id })),
      );
    }
    // The same three elements stay, so that a finger or the keyboard's focus is never left behind.
    /** @type {[string, Child, string, () => unknown, boolean][]} */
    const buttons = [
      [
        "no",
        no,
        "Shift+R",
        () => this.#decide("reject"),
        busy || (card.kind === "sentence" && !card.base),
      ],
      ["skip", "Skip", "J", this.moves.skip, false],
      ["yes", busy ? "Saving…" : yes, "Shift+A", approve, busy],
    ];
    for (const [id, text, key, act, barred] of buttons) {
      const node = byId(id);
      const off = barred || (!this.#settled && id !== "skip");
      fill(node, text);
      node.className = `${id === "yes" ? "primary" : ""} ${barred ? "barred" : ""}`;
      node.setAttribute("aria-keyshortcuts", key);
      node.setAttribute("aria-disabled", `${off}`);
      node.onclick = () => off || void act();
    }
  }

  /** @param {Action} action */
  #decide(action) {
    if (this.#settled || this.editor.isEdited) decide(this.editor, action, this.moves.next);
  }
}
