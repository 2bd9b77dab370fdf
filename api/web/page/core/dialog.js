// Modal dialogs. The browser's own <dialog> keeps the focus inside, closes on Escape and gives the focus back.

import { button, iconButton } from "../parts/button.js";
import { h } from "./dom.js";
import { redraw } from "./redraw.js";
import { t } from "./text.js";
import { toasts } from "./toast.js";

let open = [];
let serial = 0;

/** `view(close)` is redrawn with the page. Resolves to the value passed to `close`, or `undefined` if dismissed. */
export function dialog({ title, view, wide = false }) {
  return new Promise((resolve) => {
    const entry = { id: ++serial, title, view, wide };
    entry.close = (answer) => {
      open = open.filter((other) => other !== entry);
      entry.element?.close();
      redraw();
      resolve(answer);
    };
    open = [...open, entry];
    redraw();
  });
}

export function confirm({ title, text, yes, danger = false }) {
  const view = (close) => [
    text && h("p", text),
    h(
      ".actions",
      button(t("page.cancel"), () => close(false), { autofocus: danger }),
      button(yes, () => close(true), { look: danger ? "red" : "primary", autofocus: !danger }),
    ),
  ];
  return dialog({ title, view });
}

export const hasDialog = () => open.length > 0;

export function closeDialogs() {
  for (const entry of [...open].reverse()) entry.close();
}

/** Everything outside a modal dialog is inert, so the toasts are rendered inside the topmost one. */
export function dialogs() {
  return [open.map(drawn), open.length === 0 && toasts()];
}

function drawn(entry) {
  const created = (element) => {
    entry.element = element;
    element.showModal();
  };
  // A drag that starts inside the dialog and ends on the backdrop must not close it.
  const onpointerdown = (event) => (entry.pressedOutside = event.target === entry.element);
  const onclick = (event) => entry.pressedOutside && event.target === entry.element && entry.close();
  return h(
    "dialog",
    {
      key: entry.id,
      class: entry.wide && "wide",
      "aria-label": entry.title,
      created,
      onpointerdown,
      onclick,
      onclose: () => entry.close(),
    },
    h(
      ".sheet.panel",
      h(
        "header",
        h("h2", entry.title),
        iconButton("no", t("page.close"), () => entry.close()),
      ),
      h(".content", entry.view(entry.close)),
    ),
    entry === open.at(-1) && toasts(),
  );
}
