// The hash router. A screen's module exports `open(...URL segments)`, which returns `{view, close}`; `close` is
// optional.

import { closeDialogs } from "./dialog.js";
import { h } from "./dom.js";
import { redraw } from "./redraw.js";
import { status } from "./status.js";
import { dismissToasts } from "./toast.js";

const RETRY_MS = 1500;

let screens = {};
let current = null;
let visits = 0;

export const address = (...words) => `#/${words.map(encodeURIComponent).join("/")}`;

export function go(...words) {
  location.hash = address(...words);
}

/** Like `go`, but the Back button skips the present screen. */
export function goInstead(...words) {
  location.replace(address(...words));
}

export function startRouter(known) {
  screens = known;
  addEventListener("hashchange", arrive);
  arrive();
}

export function screen() {
  return current && h(".screen", { key: current.visit, "data-screen": current.name }, current.view());
}

/** Put `await stylesheet("desk.css", import.meta.url)` at the top of a screen's module, so it never shows unstyled. */
export function stylesheet(path, base) {
  const href = new URL(path, base).href;
  if ([...document.styleSheets].some((sheet) => sheet.href === href)) return Promise.resolve();
  return new Promise((resolve) => {
    const link = Object.assign(document.createElement("link"), {
      rel: "stylesheet",
      href,
      onload: resolve,
      onerror: resolve,
    });
    document.head.append(link);
  });
}

async function arrive() {
  const visit = ++visits;
  const [asked, ...words] = location.hash.split("/").slice(1).map(decoded);
  const allowed = Object.hasOwn(screens, asked) && status.isHost !== Boolean(screens[asked].forPhones);
  const name = allowed ? asked : status.isHost ? "home" : "phone";
  const module = await screens[name].load().catch(reloadWhenBack);
  if (visit !== visits || !module) return;
  current?.close?.();
  closeDialogs();
  dismissToasts();
  current = { name, visit, ...module.open(...(allowed ? words : [])) };
  redraw();
  scrollTo(0, 0);
  if (visit > 1) queueMicrotask(focusHeading);
}

function decoded(word) {
  try {
    return decodeURIComponent(word);
  } catch {
    return word;
  }
}

function focusHeading() {
  if (document.activeElement === document.body) document.querySelector("h1")?.focus({ preventScroll: true });
}

// A browser caches a module's failure to load, so the only way to retry is to reload the page.
async function reloadWhenBack(error) {
  const answers = () =>
    fetch("/").then(
      () => true,
      () => false,
    );
  if (await answers()) throw error;
  while (!(await answers())) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  location.reload();
}
