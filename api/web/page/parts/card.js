// A card as it is printed (api/render/artwork.py). Set its size with --card-width; a `wide` one is 1.7 times that.

import { h } from "../core/dom.js";
import { counted, folded, t } from "../core/text.js";
import { stars } from "./icons.js";

export const POINTS = { green: 1, yellow: 2, red: 3 };
export const TIERS = Object.keys(POINTS);
export const PAINTS = {
  black: "#141416",
  white: "#ffffff",
  grey: "#919398",
  red: "#e41e24",
  orange: "#ff8614",
  yellow: "#ffde14",
  green: "#30ae46",
  blue: "#1e6ce4",
  purple: "#8a3cc4",
  pink: "#ff8cbe",
  brown: "#86522a",
  gold: "#d6ac38",
  silver: "#c4c8d0",
  beige: "#e4d0ac",
};

const GLYPH_WIDTH = 0.72; // a capital's width in em, with room for M and W
const LINE_HEIGHT = 1.05;
const SMALLEST_SIZE = 0.55;
// The space for text, in em. A half-height plate leaves some for the plus sign.
const PLATES = {
  upright: { width: 7.7, alone: 7, half: 4, underPicture: [7.7, 2.7], besidePicture: [7.7, 1.25] },
  wide: { width: 12.4, alone: 6.4, half: 3.1, underPicture: [12.4, 2.2], besidePicture: [8.8, 2.9] },
};

/** `card` is the server's, or just `{text, tier}`. No tier gives a neutral colour, and no text gives an unread card. */
export function cardFace(card, { wide = false } = {}) {
  const traits = card?.traits ?? traitsOf(card?.text ?? "");
  const points = POINTS[card?.tier];
  const label = [card?.text || t("card.unread"), points && counted("card.points", points)].filter(Boolean).join(", ");
  return h(
    ".card",
    { class: [`tier-${card?.tier ?? "none"}`, wide && "wide"], role: "img", "aria-label": label },
    h(".badge", points && h("b", points), stars(points ?? 0)),
    h(
      ".plates",
      traits.length
        ? traits.map((trait) => plate(trait, traits.length === 1, PLATES[wide ? "wide" : "upright"]))
        : h(".plate.alone", h("b.letter", "?")),
    ),
  );
}

export function cardBack(tier) {
  return h(".card.back", { class: `tier-${tier}`, "aria-hidden": true }, stars(POINTS[tier]));
}

/** A card on one line, for lists. */
export function cardChip(card) {
  return h(
    "span.card-chip",
    { class: `tier-${card?.tier ?? "none"}` },
    stars(POINTS[card?.tier] ?? 0),
    card?.traits?.map(traitPicture),
    h("span", card?.text || t("card.unread")),
  );
}

/** `colour` is the English word. */
export function paintDrop(colour) {
  const drop = h("path", { d: "M12 2C15 7 21 12 21 19a9 9 0 0 1-18 0C3 12 9 7 12 2z", fill: PAINTS[colour] ?? "none" });
  return h(
    "svg.paint-drop",
    { viewBox: "0 0 24 30", "aria-hidden": true },
    drop,
    h("circle", { cx: 8.5, cy: 19, r: 1.7 }),
  );
}

function traitsOf(text) {
  const paintOf = (word) =>
    Object.keys(PAINTS).find((name) => [name, folded(t(`paint.${name}`))].includes(folded(word)));
  const words = text.split("+").map((word) => word.trim());
  return words.filter(Boolean).map((word) => ({ text: word, colour: paintOf(word) }));
}

function traitPicture({ colour, pictogram }) {
  if (colour) return paintDrop(colour);
  return pictogram && h("img.pictogram", { src: `/page/pictograms/${pictogram}.svg`, alt: "", draggable: "false" });
}

function plate({ text: trait, ...rest }, alone, size) {
  const look = { class: alone && "alone" };
  if (/^\p{L}$/u.test(trait)) return h(".plate", look, h("small", t("deck.starts_with")), h("b.letter", trait));
  const picture = traitPicture(rest);
  const room = picture ? size[alone ? "underPicture" : "besidePicture"] : [size.width, alone ? size.alone : size.half];
  return h(
    ".plate",
    { class: [look.class, picture && "pictured"] },
    picture,
    h("b", { style: { "font-size": `${fitted(trait, ...room)}em` } }, trait),
  );
}

/** The largest size, in em, at which the words fit without being cut. */
function fitted(text, width, height) {
  const lengths = text.split(/\s+/).map((word) => word.length);
  let size = Math.min(width / 4.2, 2.4, width / (Math.max(...lengths) * GLYPH_WIDTH));
  while (size > SMALLEST_SIZE && linesOf(lengths, width / (size * GLYPH_WIDTH)) * size * LINE_HEIGHT > height)
    size -= 0.02;
  return Math.max(SMALLEST_SIZE, size).toFixed(2);
}

function linesOf(lengths, perLine) {
  let [lines, used] = [0, Infinity];
  for (const length of lengths) {
    if (used + 1 + length <= perLine) used += 1 + length;
    else [lines, used] = [lines + 1, length];
  }
  return lines;
}
