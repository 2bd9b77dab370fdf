import { h } from "./dom.js";
import { redraw } from "./redraw.js";

const SHOWN_MS = 7000;
const MOST = 2;

let shown = [];
let serial = 0;

/** Shows a temporary message. `action` is an optional button, `{label, run}`, such as Undo. */
export function toast(message, { problem = false, action = null } = {}) {
  const entry = { id: ++serial, message, problem, action };
  shown = [...shown.filter((other) => other.message !== message), entry].slice(-MOST);
  setTimeout(() => dismiss(entry), SHOWN_MS);
  redraw();
}

/** Clears the toasts on navigation, since one screen's errors and Undo buttons do not apply to the next. */
export function dismissToasts() {
  shown = [];
}

export function toasts() {
  return h(
    ".toasts",
    { "aria-live": "polite" },
    shown.map((entry) =>
      h(
        ".toast",
        { key: entry.id, class: entry.problem && "problem", role: entry.problem && "alert" },
        h("span", entry.message),
        entry.action && h("button.button.small", { onclick: () => run(entry) }, entry.action.label),
      ),
    ),
  );
}

function run(entry) {
  dismiss(entry);
  entry.action.run();
}

function dismiss(entry) {
  shown = shown.filter((other) => other !== entry);
  redraw();
}
