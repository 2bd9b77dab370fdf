import { h } from "../core/dom.js";
import { pickPhotos } from "../core/photo-picker.js";
import { icon } from "./icons.js";

/**
 * `action` is a function or a URL. `look` takes primary, green, red, ghost, big and small. Other options become
 * attributes.
 */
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

/**
 * `onphoto` gets the file, or with `multiple` the list, and the seconds since the button was pressed. The callback used
 * is the one from the time of the press, even if the page has been redrawn since.
 */
export function photoButton(label, onphoto, { multiple = false, capture = false, ...options } = {}) {
  const pick = () => {
    const pressedAt = Date.now();
    pickPhotos((files) => onphoto(multiple ? files : files[0], (Date.now() - pressedAt) / 1000), { multiple, capture });
  };
  return button(label, pick, { icon: "camera", "aria-label": label, ...options });
}
