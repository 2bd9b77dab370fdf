import { h } from "../core/dom.js";

/** The game's name, in which one letter has ended up upside down. */
export function logo() {
  const word = (text, flipped) =>
    h(
      "span.word",
      [...text].map((letter, index) => h("span", { class: flipped.includes(index) && "flipped" }, letter)),
    );
  return h(
    "span.logo",
    { role: "img", "aria-label": "Sens Dessus Dessous", lang: "fr" },
    word("SENS", []),
    word("DESSUS", []),
    word("DESSOUS", [1]),
  );
}
