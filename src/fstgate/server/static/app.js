// Shows the page that the address names, and keeps it up to date.

import { get } from "./api.js";
import { history, terms } from "./decisions.js";
import { documents } from "./documents.js";
import { button, byId, div, el, fill, p, plural } from "./dom.js";
import { tab } from "./lists.js";
import { clear, fail } from "./notice.js";
import { closePanel, openKey } from "./panel.js";
import { link, note, place } from "./place.js";
import { questions } from "./questions.js";
import { read } from "./read.js";
import { showReader } from "./reader.js";
import { saving } from "./saving.js";
import { setup } from "./setup.js";
import { about, drafts, keepDraft, visitor } from "./store.js";
import { chips, quoted, target } from "./text.js";

const PULSE_MS = 2000;
/** @type {Record<string, [string, () => View]>} */
const VIEWS = {
  documents: ["Documents", documents],
  questions: ["Questions", questions],
  read: ["Read", read],
  history: ["Decisions", history],
  terms: ["Decisions", terms],
  setup: ["Set-up", setup],
};

/** @type {{name: string, view: View} | undefined} */
let shown;
/** Whether the last move has yet to be shown, because it is slow or has failed. */
let moving = 0;
const unsaved = div("narrow");

/** @param {string} name */
const isOpen = (name) =>
  Object.hasOwn(VIEWS, name) && (name === "setup" ? about.coordinator : about.ready);

function firstView() {
  if (!about.coordinator || about.has_text) return "questions";
  return !about.ready || about.starter || !about.destinations.length ? "setup" : "documents";
}

/** @param {"moved" | "news"} cause */
async function show(cause) {
  const mine = cause === "moved" || moving ? ++moving : 0;
  if (mine) byId("loading").hidden = false;
  try {
    if (!about.project) await learn();
    if (!isOpen(place().view)) note({ view: firstView() });
    const name = place().view;
    if (shown?.name !== name) enter(name);
    await shown?.view.update(mine ? "moved" : "news");
    if (mine === moving) moving = 0;
    clear("page");
  } catch (error) {
    if (mine) fail("page", "This page could not be loaded.", error, () => show("moved"));
    else throw error;
  } finally {
    if (mine >= moving) byId("loading").hidden = true;
  }
  showUnsaved();
}

/** @param {string} name */
function enter(name) {
  const [title, make] = VIEWS[name];
  closePanel();
  shown = { name, view: make() };
  document.title = `${title} · ${about.target.name}`;
  fill(byId("main"), shown.view.node, unsaved);
  byId("scroller").scrollTop = 0;
  showTabs();
}

function showTabs() {
  const names = Object.keys(VIEWS).filter((name) => name !== "terms" && isOpen(name));
  const current = shown && VIEWS[shown.name][0];
  fill(
    byId("tabs"),
    names.map((view) => tab(VIEWS[view][0], { view }, VIEWS[view][0] === current)),
  );
}

async function learn() {
  const before = about.project;
  Object.assign(about, await get("about"));
  if (before !== about.project && shown?.name !== "setup") shown = undefined;
  byId("language").textContent = about.target.name;
  showReader();
  showTabs();
}

/** Typed text stays listed until it is saved or discarded, even if its sentence is gone. */
function showUnsaved() {
  const others = Object.entries(drafts()).filter(([key]) => key !== openKey());
  const rows = others.map(([key, { title, texts }]) =>
    div(
      "example",
      div(
        "",
        p("", link(chips(quoted(title)), { view: "questions", at: key })),
        p("", target(texts.filter(Boolean).join(" / "))),
      ),
      button("Discard", () => keepDraft(key), {
        className: "plain",
        name: `Discard your text for ${title}`,
      }),
    ),
  );
  const summary = el("summary", {}, `${plural(rows.length, "answer")} typed and not saved`);
  const open = unsaved.querySelector("details")?.open ?? false;
  fill(unsaved, rows.length && el("details", { className: "kept", open }, summary, rows));
}

/** @param {{version: string, settings: number}} [last] */
async function listen(last) {
  let now = last;
  try {
    /** @type {{version: string, settings: number}} */
    const pulse = await get("pulse", { visitor, at: openKey() }, true);
    fill(byId("offline"));
    const changed = pulse.version !== last?.version || pulse.settings !== last?.settings;
    if (about.project && !saving.size && !document.hidden && (changed || moving)) {
      if (pulse.settings !== last?.settings || !about.has_text) await learn();
      await show("news");
      now = pulse;
    }
  } catch (error) {
    const lost = Object(error).code === "unreached" && !byId("offline").textContent;
    if (lost)
      fill(
        byId("offline"),
        p("", "The server is not answering. What you type is kept on this device."),
      );
  }
  setTimeout(() => listen(now), PULSE_MS);
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  if (event.ctrlKey || event.metaKey || event.repeat || document.querySelector("dialog")) return;
  const within = event.target instanceof Element && event.target.closest("input, textarea, select");
  if (within && event.key === "Escape") return byId("main").focus({ preventScroll: true });
  if (Boolean(within) !== event.altKey) return;
  const shift = event.shiftKey && /^[a-z]$/i.test(event.key) ? "Shift+" : "";
  const name = event.altKey
    ? `Alt+${event.code.replace("Key", "")}`
    : shift + event.key.toUpperCase();
  const node =
    name === "E"
      ? byId("box-0")
      : document.querySelector(`[aria-keyshortcuts="${CSS.escape(name)}"]`);
  if (!(node instanceof HTMLElement)) return;
  event.preventDefault();
  if (node instanceof HTMLButtonElement) node.click();
  else node.focus();
}

/** What fails here is tried again at the next pulse. */
const news = () => show("news").catch(() => {});

addEventListener("hashchange", () => show("moved"));
addEventListener("news", news);
addEventListener("stale", (event) => (Object(event).detail === openKey() ? show("moved") : news()));
addEventListener("settings", () => learn().then(news, () => {}));
addEventListener("drafts", showUnsaved);
addEventListener("pagehide", () => get("pulse", { visitor }, true).catch(() => {}));
addEventListener("keydown", shortcut);
await show("moved");
listen();
