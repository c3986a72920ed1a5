// A text box that shows chips and doubted words. It is a plain textarea over a styled copy of its
// text, so that every keyboard, and every phone, works as usual.

import { div, el, fill } from "./dom.js";
import { about } from "./store.js";
import { CHIP } from "./text.js";

/** Finds any of these as a whole word. @param {string[]} words */
export function finder(words) {
  const escaped = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const edge = "[\\p{L}\\p{M}\\u202f-]";
  return new RegExp(`(?<!${edge})(${escaped.join("|") || "(?!)"})(?!${edge})`, "giu");
}

/** @param {string} text @param {RegExp} doubted */
const painted = (text, doubted) =>
  text.split(CHIP).map((part, at) => {
    if (at % 2) return el("b", {}, el("i", {}, "⟦"), part.slice(1, -1), el("i", {}, "⟧"));
    return part.split(doubted).map((word, odd) => (odd % 2 ? el("u", {}, word) : word));
  });

/** A chip is deleted or typed over whole. @param {HTMLTextAreaElement} area @param {InputEvent} event */
function keepChipsWhole(area, { inputType }) {
  let [start, end] = [area.selectionStart, area.selectionEnd];
  const caret = start === end;
  for (const { 0: chip, index: from } of area.value.matchAll(CHIP)) {
    const to = from + chip.length;
    const back = caret && /^delete.*Backward/.test(inputType) && from < start && start <= to;
    const ahead = caret && /^delete.*Forward/.test(inputType) && from <= start && start < to;
    if (back || ahead) [start, end] = [from, to];
    else if (caret && from < start && start < to) [start, end] = [to, to];
    else if (!caret && start < to && end > from)
      [start, end] = [Math.min(start, from), Math.max(end, to)];
  }
  if (start !== area.selectionStart || end !== area.selectionEnd)
    area.setSelectionRange(start, end);
}

/** @param {{id: string, label: string, text: string, onInput: () => void, onEnter: () => void}} options */
export function box({ id, label, text, onInput, onEnter }) {
  const copy = el("div", { "aria-hidden": "true", lang: about.target.code });
  const area = el("textarea", { id, rows: 1, value: text, "aria-label": label });
  Object.assign(area, { lang: about.target.code, spellcheck: false, autocapitalize: "none" });
  area.setAttribute("autocorrect", "off");
  /** @param {string[]} doubted */
  const paint = (doubted = []) => fill(copy, painted(area.value, finder(doubted)), "\u200b");
  const changed = () => {
    paint();
    onInput();
  };
  area.oninput = changed;
  area.onbeforeinput = (event) => keepChipsWhole(area, event);
  area.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!event.repeat) onEnter();
  };
  paint();
  return {
    node: div("box", copy, area),
    area,
    paint,
    /** At the caret. @param {string} text */
    insert(text) {
      area.focus();
      keepChipsWhole(area, new InputEvent("beforeinput", { inputType: "insertText" }));
      area.setRangeText(text, area.selectionStart, area.selectionEnd, "end");
      changed();
    },
  };
}
