// How to photograph a spread, and where to drop the photos.

import { put } from "../core/api.js";
import { h } from "../core/dom.js";
import { LANGUAGES, t } from "../core/text.js";
import { photoButton } from "../parts/button.js";
import { choice } from "../parts/fields.js";
import { icon } from "../parts/icons.js";
import { addPhotos, review, send } from "./draft.js";
import { chosen } from "./files.js";

const TIPS = { player: "phone", apart: "frame", card: "card", light: "bulb" };

export function welcome(decks, phone) {
  return h(
    ".review-welcome",
    h("section.panel.stack", h("h2", t("review.how")), tips()),
    h(
      ".stack",
      h(
        "section.review-drop",
        icon("photos"),
        h("h2", t("review.drop")),
        h(".row.centred", choosePhotos(t("review.choose_photos"), "primary"), chooseFolder(), phone.button()),
        h("p.hint", t("review.drop_hint")),
      ),
      h("section.panel.review-cards", cardChoices(decks)),
    ),
  );
}

export const tips = () => [
  sketch(),
  h(
    "ul.review-tips",
    Object.entries(TIPS).map(([key, name]) => h("li", icon(name), h("p", t(`review.tip_${key}`)))),
  ),
];

export const choosePhotos = (label, look) =>
  photoButton(label, (files) => addPhotos(chosen(files)), { icon: "photos", multiple: true, look });

export function cardChoices(decks) {
  const { language, deck } = review.draft;
  const choose = (changes) => send(put, "/cards", { language, deck, ...changes });
  const languages = Object.entries(LANGUAGES).map(([value, label]) => ({ value, label }));
  const all = [
    { value: null, label: t("review.our_deck") },
    ...decks.map(({ id, name }) => ({ value: id, label: name })),
  ];
  return [
    choice(t("review.language"), languages, language, (language) => choose({ language })),
    decks.length > 0 && choice(t("review.deck"), all, deck, (deck) => choose({ deck })),
  ];
}

function chooseFolder() {
  const onchange = ({ target }) => {
    addPhotos(chosen([...target.files]));
    target.value = "";
  };
  return h(
    "label.button",
    icon("folder"),
    h("span", t("review.choose_folder")),
    h("input.unseen", { type: "file", webkitdirectory: true, onchange }),
  );
}

function sketch() {
  const card = (x, y, turn, tier, word) =>
    h(
      "g",
      { class: `tier-${tier}`, transform: `translate(${x} ${y}) rotate(${turn})` },
      h("rect", { x: -15, y: -21, width: 30, height: 42, rx: 4, fill: "var(--tier)" }),
      h("rect", { x: -10, y: -11, width: 20, height: 26, rx: 2, fill: "#fff", stroke: "none" }),
      h("text", { y: 8 }, word),
    );
  const thing = (x, y, ...paths) =>
    h(
      "g",
      { transform: `translate(${x} ${y})` },
      paths.map(([d, fill]) => h("path", { d, fill })),
    );
  return h(
    "svg.review-sketch",
    { viewBox: "0 0 340 150", "aria-hidden": true },
    h("rect", { x: 2, y: 2, width: 336, height: 146, rx: 20, fill: "var(--ink)" }),
    h("rect", { x: 12, y: 11, width: 280, height: 128, rx: 11, fill: "#f0d9ae" }),
    h("circle", { cx: 314, cy: 75, r: 14, fill: "#fff" }),
    h("circle", { cx: 314, cy: 75, r: 10, fill: "none" }),
    card(50, 45, -6, "green", "B"),
    thing(94, 44, ["M-16-20l5-1c0 18 10 28 31 29l1 4C0 24-22 8-16-20z", "#ffde14"]),
    card(192, 45, 5, "red", "O"),
    thing(236, 47, ["M0-17a17 17 0 1 0 .1 0z", "#ff8614"], ["M0-15c2-8 10-9 14-7-2 6-8 8-14 7z", "#30ae46"]),
    card(68, 107, 4, "yellow", "M"),
    thing(
      110,
      108,
      ["M10-9h5a9 9 0 0 1 0 18h-5", "none"],
      ["M-15-15h26v24a6 6 0 0 1-6 6h-14a6 6 0 0 1-6-6z", "#4aa8ff"],
    ),
    card(202, 107, -4, "green", "C"),
    thing(244, 108, ["M8-12l5-11 3 6 7 2-11 7z", "#30ae46"], ["M-18 20L1-11c6-5 15 3 11 10z", "#ff8614"]),
  );
}
