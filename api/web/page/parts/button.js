import { h } from "../core/dom.js";
import { icon } from "./icons.js";

/** `action` is a function or an address. `look` takes primary, green, red, ghost, big and small; the rest are attributes. */
export function button(label, action, { icon: name, look, ...attributes } = {}) {
  const inside = [name && icon(name), label && h("span", label)];
  if (typeof action === "string") return h("a.button", { href: action, class: look, ...attributes }, inside);
  return h(
    "button.button",
    { type: action ? "button" : "submit", onclick: action, class: look, ...attributes },
    inside,
  );
}

export function iconButton(name, label, action, { look, ...attributes } = {}) {
  return button(null, action, {
    icon: name,
    look: ["round", look].join(" "),
    "aria-label": label,
    title: label,
    ...attributes,
  });
}

/** The device's own picker, which needs no HTTPS. `onphoto` is given the file, or with `multiple` the list. */
export function photoButton(
  label,
  onphoto,
  { icon: name = "camera", look, multiple = false, capture = false, disabled = false } = {},
) {
  // The page is redrawn while the camera is open. The photo is for what the button stood for when it was pressed.
  const onclick = ({ target }) => (target.pressedFor = onphoto);
  const oncancel = ({ target }) => (target.pressedFor = null);
  const onchange = ({ target }) => {
    const [files, receive] = [[...target.files], target.pressedFor ?? onphoto];
    target.value = ""; // or the same file could not be chosen twice
    target.pressedFor = null;
    if (files.length) receive(multiple ? files : files[0]);
  };
  const input = {
    type: "file",
    accept: "image/*,.heic,.heif,.avif",
    capture: capture && "environment",
    multiple,
    disabled,
    onclick,
    oncancel,
    onchange,
  };
  return h(
    "label.button",
    { class: [look, disabled && "disabled"] },
    icon(name),
    h("span", label),
    h("input.unseen", input),
  );
}
