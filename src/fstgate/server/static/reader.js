// Who is reading, and in which script.

import { accessCode, keepCode } from "./api.js";
import { button, byId, capital, dialog, div, el, field, fill, form, p, submit } from "./dom.js";
import { about, kept, script } from "./store.js";

const KEYS = [
  ["Shift+A", "Yes, or save"],
  ["Shift+R", "No"],
  ["Shift+N", "It is a name"],
  ["Shift+U", "Undo"],
  ["J", "Skip"],
  ["1 to 5", "Take a suggestion"],
  ["E", "Type; then Enter saves, and Escape leaves the box"],
  ["Alt+letter", "That letter with its mark"],
  ["/", "Search"],
];

/** @param {Child} [more] */
async function askName(more) {
  const name = el("input", {
    value: kept.get("name"),
    required: true,
    maxLength: 100,
    autofocus: true,
  });
  name.oninput = () => name.setCustomValidity(name.value.trim() ? "" : "Please give your name.");
  await dialog("What is your name?", (close) => [
    form(
      () => {
        kept.set("name", name.value.trim());
        close();
      },
      p("quiet", "It is kept with each decision that you make."),
      field("Your name", name),
      div(
        "row",
        submit("Continue"),
        button("Cancel", () => close()),
      ),
    ),
    more,
  ]);
  showReader();
}

/** Empty if they will not say. */
export async function reviewerName() {
  if (!kept.get("name")) await askName();
  return kept.get("name");
}

function extras() {
  const forget = () => {
    keepCode("", false);
    location.reload();
  };
  const keys = KEYS.map(([key, does]) => div("", el("dt", {}, key), el("dd", {}, does)));
  return [
    el(
      "details",
      {},
      el("summary", {}, "Keyboard shortcuts"),
      el("dl", { className: "gloss" }, keys),
    ),
    accessCode() && button("Forget the access code on this device", forget, { className: "plain" }),
  ];
}

export function showReader() {
  const options = about.scripts.map(({ name }) =>
    el("option", { value: name, selected: name === script() }, capital(name)),
  );
  const chooser = el("select", { id: "script", "aria-label": "Script" }, options);
  chooser.onchange = () => {
    kept.set("script", chooser.value);
    dispatchEvent(new Event("hashchange"));
  };
  const name = kept.get("name");
  const you = button(name || "You", () => askName(extras()), {
    id: "you",
    name: `You${name && `: ${name}`}`,
  });
  fill(byId("reader"), options.length > 1 && chooser, you);
}
