// Saves an answer, and takes one back. A save may be slow, fail or be sent twice: nothing is lost.

import { Failure, get, post } from "./api.js";
import { button, capital, dialog, div, p, plural } from "./dom.js";
import { doubtLine } from "./editor.js";
import { attempt, clear, fail, say } from "./notice.js";
import { go, place, refresh } from "./place.js";
import { reviewerName } from "./reader.js";
import { drafts, keepDraft, keepSkipped, script, skipped } from "./store.js";
import { did, glosses, quoted } from "./text.js";

/** @typedef {import("./editor.js").Editor} Editor */
/** @typedef {Editor["typed"] & {action: Action, seen: number, reviewer: string}} Answer */

/** The keys of the cards that are being saved. @type {Set<string>} */
export const saving = new Set();
addEventListener("beforeunload", (event) => saving.size && event.preventDefault());

/** @param {string} key @param {boolean} busy */
function mark(key, busy) {
  saving[busy ? "add" : "delete"](key);
  dispatchEvent(new Event("saving"));
}

/** @param {Editor} editor @param {Action} action @param {() => void} next Moves on from the card. */
export async function decide(editor, action, next) {
  const { card } = editor;
  if (saving.has(card.key)) return;
  // What is rejected is the draft that was shown, and never what has been typed since.
  const typed =
    action === "approve" ? editor.typed : { ...editor.typed, texts: [], base: card.base };
  const reviewer = await reviewerName();
  if (!reviewer) return say(`Nothing was saved for ${quoted(card.title)}, as it needs your name.`);
  const isStem =
    card.kind === "word" && action === "approve" && (editor.isEmpty || card.siblings.length);
  const like = isStem ? await askOfForms(editor) : {};
  if (like) await send(editor, { ...typed, action, seen: card.seen, reviewer, ...like }, next);
}

/** @param {Editor} editor @param {Answer & {vouch?: boolean}} answer @param {() => void} next */
async function send(editor, answer, next) {
  const { key, title } = editor.card;
  if (saving.has(key)) return;
  const before = JSON.stringify(drafts()[key]?.texts);
  clear(key);
  say(`Saving ${quoted(title)}…`);
  mark(key, true);
  try {
    /** @type {{decision: Decision, released: number}} */
    const { decision, released } = await post("answer", answer);
    const now = JSON.stringify(drafts()[key]?.texts);
    if (answer.action === "approve" && now === JSON.stringify(answer.texts)) keepDraft(key);
    if (answer.action === "reject") keepSkipped([...skipped(), key]);
    const freed =
      released && decision.kind !== "sentence" ? ` ${plural(released, "sentence")} freed.` : "";
    const left = drafts()[key] ? " What you typed is kept, not saved." : "";
    const undoing = button("Undo", () => undo(decision), { key: "Shift+U" });
    say(`${capital(did(decision))}.${freed}${left}`, undoing);
    const typedSince = now !== before || (answer.action === "approve" && drafts()[key]);
    if (place().at === key && !typedSince) next();
    else dispatchEvent(new CustomEvent("stale", { detail: key }));
  } catch (error) {
    mark(key, false);
    await refused(error, editor, answer, next);
  } finally {
    mark(key, false);
  }
}

/** @param {unknown} error @param {Editor} editor @param {Answer} answer @param {() => void} next */
async function refused(error, editor, answer, next) {
  const { key, title } = editor.card;
  const code = error instanceof Failure && error.code;
  const inView = editor.node.isConnected && `${editor.texts}` === `${answer.texts}`;
  if (error instanceof Failure && code === "unconfirmed" && inView) {
    say("");
    if (await confirmWords(error.doubts, editor))
      await send(editor, { ...answer, vouch: true }, next);
    return;
  }
  // A save may have arrived though its answer did not.
  const lead = `${quoted(title)} ${code === "unreached" ? "may not be" : "was not"} saved.`;
  fail(key, lead, error, () => send(editor, answer, next));
  if (code === "conflict") dispatchEvent(new CustomEvent("stale", { detail: key }));
}

/** @param {Doubt[]} doubts @param {Editor} editor */
function confirmWords(doubts, editor) {
  const them = doubts.length > 1 ? "they are" : "it is";
  return dialog(doubts.length > 1 ? "Are these words right?" : "Is this word right?", (close) => [
    doubts.map((doubt) =>
      doubtLine(doubt, (word) => {
        editor.mend(doubt, word);
        close(false);
      }),
    ),
    p("quiet", `If ${them} right, ${them} accepted in every text from now on.`),
    div(
      "row",
      button("Go back", () => close(false)),
      button(`Save, ${them} right`, () => close(true)),
    ),
  ]);
}

/** @type {WeakMap<Card, Promise<Like[]>>} */
const asked = new WeakMap();

/** How a word may inflect. It takes a moment, so it is asked while the card is read. @param {Card} card */
export function likesOf(card) {
  const likes =
    asked.get(card) ??
    get("likes", { word: card.roman ?? "", script: script() }).then(
      (found) => found.likes,
      () => {
        asked.delete(card);
        return []; // then the answer is for this one form
      },
    );
  asked.set(card, likes);
  return likes;
}

/** Gives what to add to a word's answer, or nothing to save nothing. @param {Editor} editor */
async function askOfForms({ card, isEmpty }) {
  mark(card.key, true);
  const likes = await likesOf(card);
  mark(card.key, false);
  for (const [at, like] of likes.entries()) {
    const answer = await confirmForms(card, like, isEmpty, at + 1 < likes.length);
    if (answer !== "others") return answer && { like: answer === "all" ? like.like : "" };
  }
  return {};
}

/**
 * @param {Card} card @param {Like} like @param {boolean} approving @param {boolean} more
 * @returns {Promise<"all" | "others" | "one" | undefined>}
 */
function confirmForms({ title }, { forms }, approving, more) {
  const [ask, all] = approving
    ? ["Are its other forms right too?", "Yes, all of these are right"]
    : ["Replace its other forms too?", "Yes, each with the matching form"];
  return dialog(ask, (close) => [
    p("quiet", `If these are forms of ${quoted(title)}, one answer settles them all.`),
    glosses(forms),
    div(
      "stack",
      button(all, () => close("all"), { className: "primary" }),
      more && button("No, show me others", () => close("others")),
      button(`Only ${quoted(title)}`, () => close("one")),
      button("Go back", () => close(), { className: "plain" }),
    ),
  ]);
}

/** @param {Decision} decision */
export async function undo(decision) {
  const [reviewer, it] = [await reviewerName(), quoted(decision.subject)];
  if (!reviewer) return;
  await attempt(
    `Undoing the decision on ${it}…`,
    `The decision on ${it} was not undone.`,
    async () => {
      await post("retract", { decisions: [decision.id], reviewer });
      keepSkipped(skipped().filter((key) => key !== decision.key));
      if (place().view === "questions") go({ at: decision.key });
      else refresh();
      return `Undid the decision on ${it}.`;
    },
  );
}
