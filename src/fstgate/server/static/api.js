// Talks to the server. Whatever goes wrong on the way becomes one kind of error, in plain words.

import { choice, dialog, div, el, field, form, p, submit } from "./dom.js";
import { kept, thisTab } from "./store.js";

const PATIENCE_MS = 120_000;

export class Failure extends Error {
  /** @param {{message: string, code?: string, doubts?: Doubt[]}} error */
  constructor({ message, code = "refused", doubts = [] }) {
    super(message);
    this.code = code;
    this.doubts = doubts;
  }
}

/** @param {string} message */
const unreached = (message) => new Failure({ message, code: "unreached" });

export const accessCode = () => thisTab.get("code") || kept.get("code");

/** @param {string} code @param {boolean} remember */
export function keepCode(code, remember) {
  thisTab.set("code", code);
  kept.set("code", remember ? code : "");
}

/** @type {Promise<unknown> | undefined} */
let asking;

/** @param {boolean} wrong */
function askForCode(wrong) {
  const code = el("input", { type: "password", required: true, autofocus: true });
  code.autocapitalize = "none";
  const show = el("input", { type: "checkbox" });
  const remember = el("input", { type: "checkbox" });
  show.onchange = () => Object.assign(code, { type: show.checked ? "text" : "password" });
  return dialog("What is the access code?", (close) =>
    form(
      () => {
        // Anything else cannot go in a header, so it cannot be the code.
        keepCode(code.value.trim().replace(/[^ -~]/g, "?"), remember.checked);
        close(true);
      },
      wrong ? p("warning", "That code was not right.") : p("quiet", "Your coordinator has it."),
      field("Access code", code),
      choice("Show the code", show),
      choice("Remember it on this device", remember),
      div("row", submit("Continue")),
    ),
  );
}

/** @param {string} path @param {object} [body] @returns {Promise<Response>} */
async function call(path, body, quietly = false) {
  const [code, isFile] = [accessCode(), body instanceof Blob];
  const response = await fetch(`/review/api/${path}`, {
    method: body ? "POST" : "GET",
    headers: {
      "Content-Type": isFile ? "application/octet-stream" : "application/json",
      ...(code && { Authorization: `Bearer ${code}` }),
    },
    body: body instanceof Blob ? body : JSON.stringify(body),
    keepalive: quietly, // it may be the last word of a tab that is closing
    signal: isFile ? null : AbortSignal.timeout(quietly ? 15_000 : PATIENCE_MS),
  }).catch(() => Promise.reject(unreached("The server cannot be reached.")));
  if (response.ok) return response;
  if (response.status === 401 && !quietly) {
    if (code === accessCode()) asking ??= askForCode(Boolean(code));
    const given = await (asking ?? true);
    asking = undefined;
    if (given) return call(path, body);
    throw unreached("This page needs the access code.");
  }
  const said = await response.json().catch(() => null);
  if (said?.error?.message) throw new Failure(said.error);
  if (response.status === 413) throw unreached("A proxy refused this as too large (error 413).");
  throw unreached(`The server did not answer properly (error ${response.status}).`);
}

const cutShort = () => Promise.reject(unreached("The server’s answer was cut short."));

/** @param {string} path @param {Record<string, string>} query */
const url = (path, query) =>
  `${path}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;

/** @template T @param {string} path @param {Record<string, string>} [query] @returns {Promise<T>} */
export const get = async (path, query = {}, quietly = false) =>
  (await call(url(path, query), undefined, quietly)).json().catch(cutShort);

/** @template T @param {string} path @param {object} body @returns {Promise<T>} */
export const post = async (path, body) => (await call(path, body)).json().catch(cutShort);

/** @param {string} path @param {Record<string, string>} query */
export const getFile = async (path, query) => (await call(url(path, query))).blob().catch(cutShort);

/**
 * @param {string} what @param {File} file @param {number} most
 * @param {Record<string, string>} [query]
 * @returns {Promise<{id: string}>}
 */
export async function upload(what, file, most, query = {}) {
  if (file.size > most) {
    throw new Failure({ message: `It is over the limit of ${most >> 20} MiB. Split it up.` });
  }
  return post(url(`manage/upload/${what}`, { ...query, name: file.name }), file);
}
