// Builds elements. Text only ever becomes text nodes, never markup.

/** How long something new on the screen takes no answer, since it cannot have been read. */
export const SETTLE_MS = 350;

/** @param {Child} child @returns {(Node | string)[]} */
const nodes = (child) => (Array.isArray(child) ? child.flatMap(nodes) : child ? [child] : []);

/**
 * Names with a hyphen are attributes, and the rest are properties.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]> & Record<`${string}-${string}`, string | boolean>} [props]
 * @param {Child[]} children
 */
export function el(tag, props = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(props)) {
    if (!name.includes("-")) Object.assign(node, { [name]: value });
    else if (value) node.setAttribute(name, String(value));
  }
  node.append(...nodes(children));
  return node;
}

/** @param {string} className @param {Child[]} children */
export const div = (className, ...children) => el("div", { className }, children);
/** @param {string} className @param {Child[]} children */
export const p = (className, ...children) => el("p", { className }, children);

/**
 * @param {Child} label
 * @param {() => unknown} act
 * @param {{className?: string, id?: string, key?: string, name?: string}} [options]
 */
export function button(label, act, { className = "", id, key, name } = {}) {
  const labels = { "aria-keyshortcuts": key ?? false, "aria-label": name ?? false };
  const node = el("button", { type: "button", className, ...labels }, label);
  if (id) node.id = id;
  node.onclick = () => node.getAttribute("aria-disabled") === "true" || void act();
  return node;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Whoever is on the keyboard keeps their place. @param {() => void} change */
function keepingFocus(change) {
  const before = document.activeElement;
  change();
  if (before && !before.isConnected) {
    (byId(before.id) ?? byId("main")).focus({ preventScroll: true });
  }
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  keepingFocus(() => parent.replaceChildren(...nodes(children)));
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Makes a child anew only if the value that it shows has changed, so typing is not disturbed.
 * @param {Element} parent
 * @param {[unknown, () => Element][]} parts
 */
export function reconcile(parent, parts) {
  const old = new Map([...parent.children].map((node) => [shown.get(node), node]));
  const wanted = parts.map(([value, make]) => {
    const text = JSON.stringify(value);
    const node = old.get(text) ?? make();
    old.delete(text);
    shown.set(node, text);
    return node;
  });
  keepingFocus(() => {
    for (const node of [...parent.children]) if (!wanted.includes(node)) node.remove();
    wanted.forEach((node, place) => {
      if (parent.children[place] !== node) parent.insertBefore(node, parent.children[place]);
    });
  });
}

/** @param {string} label @param {HTMLElement} control @param {string} [hint] */
export const field = (label, control, hint) =>
  el(
    "label",
    { className: "field" },
    el("span", {}, label),
    control,
    hint && el("small", {}, hint),
  );

/** @param {Child} label @param {HTMLInputElement} box */
export const choice = (label, box) =>
  el("label", { className: "choice" }, box, el("span", {}, label));

/**
 * Asks one thing. Escape gives undefined.
 * @template T
 * @param {string} title
 * @param {(close: (answer?: T) => void) => Child} content
 * @returns {Promise<T | undefined>}
 */
export function dialog(title, content) {
  return new Promise((resolve) => {
    const heading = el("h2", { tabIndex: -1 }, title);
    const node = el("dialog", { "aria-label": title }, heading);
    /** @param {T} [answer] */
    const close = (answer) => {
      node.close();
      node.remove();
      resolve(answer);
    };
    node.append(...nodes(content(close)));
    node.onclose = () => close();
    document.body.append(node);
    node.showModal();
    // It opens under the finger, so the second half of a double tap must not answer it.
    node.classList.add("opening");
    setTimeout(() => node.classList.remove("opening"), SETTLE_MS);
    // Never a button, or a second Enter would answer a question that has not been read.
    /** @type {HTMLElement} */ (node.querySelector("[autofocus]") ?? heading).focus();
  });
}

/** @param {() => unknown} submit @param {Child[]} children */
export function form(submit, ...children) {
  const node = el("form", {}, children);
  node.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return node;
}

/** @param {string} label */
export const submit = (label) => el("button", { className: "primary" }, label);

/** @param {number} count @param {string} noun */
export const plural = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
