// Leads a newcomer through what is missing, and says where text will go.

import { get, post, upload } from "./api.js";
import { button, choice, div, el, field, form, p, reconcile, submit } from "./dom.js";
import { attempt } from "./notice.js";
import { latest, link } from "./place.js";
import { about } from "./store.js";

/** @type {Record<string, string>} */
const ROLES = {
  glossary: "Terms that must be used",
  dictionary: "A dictionary of words that may be used",
  memory: "Sentences that people have translated",
};
const FIXED = "This was set when the server was started, and can only be changed there.";

/** @param {string} done @param {() => Promise<unknown>} change */
const save = (done, change) =>
  attempt("Saving the settings…", "The settings were not changed.", async () => {
    await change();
    dispatchEvent(new Event("settings"));
    return done;
  });

/** @param {string} label @param {(files: File[]) => unknown} take @param {string[]} [kinds] */
export function fileButton(label, take, kinds) {
  const input = el("input", {
    type: "file",
    hidden: true,
    accept: kinds?.join() ?? "",
    multiple: Boolean(kinds),
  });
  input.onchange = () => {
    if (input.files?.length) take([...input.files]);
    input.value = "";
  };
  return [button(label, () => input.click()), input];
}

export function whereTextGoes() {
  if (!about.destinations.length)
    return p("goes", "No text leaves the computer that runs fstgate.");
  return about.destinations.map(({ name, host, remote }) =>
    p(
      "goes",
      remote
        ? [
            el("b", {}, "Text leaves this computer. "),
            `It goes to ${name} at ${host}, with entries from your word lists and the speakers’ answers.`,
          ]
        : `Text goes to ${name}, on the computer that runs fstgate.`,
    ),
  );
}

/** @param {number} number @param {string} title @param {boolean} done @param {Child[]} children */
function step(number, title, done, ...children) {
  const mark = el(
    "span",
    { className: `step ${done ? "done" : ""}`, role: "img" },
    done ? "✓" : `${number}`,
  );
  mark.setAttribute("aria-label", done ? "Done:" : "To do:");
  return el(
    "section",
    { className: "card" },
    el("h2", { className: "stepped" }, mark, title),
    children,
  );
}

/** @param {Setup["lists"][0]} file @param {string[]} fixed */
function inUse({ role, name, path, local_only }, fixed) {
  const drop = () =>
    save(`${name} is no longer used.`, () => post("manage/drop-list", { role, path }));
  return div(
    "example",
    div("", p("", name), p("small", ROLES[role], local_only && " · stays on this computer")),
    !fixed.includes(role) &&
      button("Stop using", drop, { className: "plain", name: `Stop using ${name}` }),
  );
}

/** @param {Setup} setup */
function analyzer({
  analyzer: { state, name, offer, install },
  language,
  languages,
  lists,
  fixed,
}) {
  const all = languages.some(({ code }) => code === language)
    ? languages
    : [about.target, ...languages];
  const options = all.map(({ code, name }) =>
    el("option", { value: code, selected: code === language }, name),
  );
  const chooser = el(
    "select",
    { id: "target-language", disabled: fixed.includes("lang") },
    options,
  );
  chooser.onchange = () =>
    save("The language is changed.", () => post("manage/language", { id: chooser.value }));
  const says = {
    ready: `Every word is checked by ${name}.`,
    starter:
      "Only a small sample checker is here, and it doubts most real words. Install the real one.",
    missing:
      "A word checker, called an analyzer, knows how the language’s words are built. There is none here yet.",
    off: "Words are not being checked.",
  };
  /** @param {File[]} files */
  const own = ([file]) =>
    save(`${file.name} now checks the words.`, () =>
      upload("language-file", file, about.most_bytes, { role: "analyzer" }),
    );
  const installing = () => save("The download has begun.", () => post("manage/install", {}));
  const offered = state !== "ready" && offer;
  return step(
    1,
    "Language and word checker",
    state === "ready",
    field("Translate into", chooser),
    p("", says[state]),
    !fixed.includes("analyzer") &&
      lists.filter(({ role }) => role === "analyzer").map((one) => inUse(one, fixed)),
    offered &&
      p(
        "quiet",
        `It is downloaded from ${offer.host}, and none of your text is sent. Its licence: ${offer.licence || "see the download"}.`,
      ),
    install.error && p("warning", `It was not installed. ${install.error}`),
    install.running
      ? el("progress", {
          "aria-label": "Downloaded so far",
          ...(install.total && { max: install.total, value: install.done }),
        })
      : div(
          "row",
          offered && button("Install the checker", installing, { className: "primary" }),
          !fixed.includes("analyzer") && fileButton("Use my own analyzer file", own),
        ),
  );
}

/** @param {Setup["model"]} model */
function keyHint({ key, key_outlasts_restart }) {
  if (key === "variable")
    return "The server was started with a key for this address, and uses that.";
  const kept = key_outlasts_restart
    ? "It is kept outside the project"
    : "It is kept until the server stops";
  return `${key ? "A key is saved. Leave this empty to keep it. " : ""}${kept}, goes only to this address, and is never shown again.`;
}

/** @param {Setup} setup */
function model({ model, fixed }) {
  /** @param {string} id @param {string | number | null | undefined} value @param {string} setting */
  const input = (id, value, setting, type = "text") =>
    el("input", {
      id,
      type,
      value: `${value ?? ""}`,
      disabled: fixed.includes(setting),
      autocapitalize: "none",
      spellcheck: false,
    });
  /** @type {typeof input} */
  const dollars = (id, value, setting) =>
    Object.assign(input(id, value, setting, "number"), { min: "0", step: "any" });
  const name = input("model-name", model.name, "model");
  const address = input("model-address", model.address, "base_url", "url");
  const key = Object.assign(input("model-key", "", "", "password"), {
    autocomplete: "new-password",
  });
  const prices = [0, 1].map((at) => dollars(`price-${at}`, model.prices?.[at], "prices"));
  const most = dollars("most", model.max_cost, "max_cost");
  const send = async () => {
    const given = prices.some((one) => one.value) ? prices.map((one) => Number(one.value)) : null;
    const chosen = { name: name.value, address: address.value, key: key.value, prices: given };
    const body = { ...chosen, max_cost: most.value ? Number(most.value) : null };
    if (await save("The model is saved.", () => post("manage/model", body))) key.value = "";
  };
  const forget = () => save("The key is forgotten.", () => post("manage/forget-key", {}));
  const needsKey = Boolean(model.name) && !model.address && !model.key;
  return step(
    2,
    "Model",
    Boolean(model.name) && !needsKey,
    p(
      "",
      "A model writes the first drafts. Without one, speakers write what your word lists lack.",
    ),
    div("aside", whereTextGoes()),
    needsKey && p("warning", "OpenRouter needs a key."),
    (name.disabled || address.disabled) && p("quiet", FIXED),
    form(
      send,
      field("Name of the model", name, "Such as google/gemini-2.5-pro, or qwen3:32b."),
      field(
        "Its address",
        address,
        "Leave it empty for OpenRouter, which sends text on to the model’s maker or host. For Ollama on this computer: http://localhost:11434",
      ),
      field("Key", key, keyHint(model)),
      el(
        "details",
        {},
        el("summary", {}, "Prices and spending limit"),
        field("US dollars for a million tokens sent", prices[0]),
        field("US dollars for a million tokens written", prices[1]),
        field("Most to spend, in US dollars", most, "Counted from when the server started."),
      ),
      div(
        "row",
        submit("Save the model"),
        model.key === "typed" && button("Forget the key", forget),
      ),
    ),
  );
}

/** @param {Setup} setup */
function lists({ lists, fixed }) {
  const open = Object.keys(ROLES).filter((role) => !fixed.includes(role));
  const kind = el(
    "select",
    { id: "list-kind" },
    open.map((value) => el("option", { value }, ROLES[value])),
  );
  const home = el("input", { type: "checkbox", id: "list-home" });
  /** @param {File[]} files */
  const add = ([file]) => {
    const query = { role: kind.value, local_only: `${home.checked}` };
    return save(`Added ${file.name}.`, () =>
      upload("language-file", file, about.most_bytes, query),
    );
  };
  const own = lists.filter(({ role }) => role in ROLES);
  const rows = own.map((one) => inUse(one, fixed));
  return step(
    3,
    "Your word lists",
    own.length > 0,
    p(
      "",
      `If you have any, the drafts will follow them. A spreadsheet will do, with one column in ${about.source?.name ?? "the source language"} and one in ${about.target.name}.`,
    ),
    rows,
    about.ready &&
      open.length && [
        field("What the list holds", kind),
        choice("It must never leave this computer", home),
        div("row", fileButton("Add a list", add)),
      ],
  );
}

/** @returns {View} */
export function setup() {
  const [steps, turn] = [div(""), latest()];
  return {
    node: div("narrow", div("title", el("h1", {}, "Set-up")), steps),
    async update() {
      const isCurrent = turn();
      /** @type {Setup} */
      const now = await get("manage/setup");
      if (!isCurrent()) return;
      const onward = () =>
        div(
          "row",
          about.ready && link("Go on to add a document", { view: "documents" }, "button primary"),
        );
      reconcile(steps, [
        [[now.analyzer, now.language, now.lists], () => analyzer(now)],
        [[now.model, about.destinations], () => model(now)],
        [[now.lists, now.language, about.ready], () => lists(now)],
        [about.ready, onward],
      ]);
    },
  };
}
