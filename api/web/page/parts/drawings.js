// The mascot, and the sketches of the ways to play.

import { h } from "../core/dom.js";

const shape = (fill, d) => h("path", { class: `fill-${fill}`, d });
const block = (fill, x, y, width, height, rx = 3, turn = 0) =>
  h("rect", {
    class: `fill-${fill}`,
    x,
    y,
    width,
    height,
    rx,
    transform: `rotate(${turn} ${x + width / 2} ${y + height / 2})`,
  });
const disc = (fill, cx, cy, r) => h("circle", { class: `fill-${fill}`, cx, cy, r });
const at = (x, y, scale, ...shapes) => h("g", { transform: `translate(${x} ${y}) scale(${scale})` }, shapes);
const drawing = (name, viewBox, ...shapes) => h(`svg.drawing.${name}`, { viewBox, "aria-hidden": true }, shapes);

const webcam = () => [disc("white", 0, 0, 15), disc("blue", 0, 2, 8), disc("ink", 0, 3, 2.5)];
const apple = () => [
  shape("red", "M0-9C9-16 17-7 14 3 11 14 4 15 0 13-4 15-11 14-14 3-17-7-9-16 0-9z"),
  shape("green", "M0-10c0-7 4-10 10-10 0 6-4 9-10 10z"),
];
const mug = () => [shape("none", "M10-6c12-2 12 14 0 12"), shape("blue", "M-11-12h22V7q0 6-6 6H-5q-6 0-6-6z")];
const smallCard = (tier, x, y, turn) => block(tier, x, y, 26, 34, 4, turn);

/** A webcam in a referee's shirt. */
export function mascot() {
  return drawing(
    "mascot",
    "0 0 220 230",
    ["sleeve", "limb"].map((layer) => shape(layer, "M152 172c26-4 34-22 34-46M68 172c-22 4-30 16-22 30")),
    block("yellow", 166, 62, 42, 58, 7, 12),
    shape("white", "M189 76l4 10 10 1-8 7 2 11-9-6-10 5 3-11-7-8 11 0z"),
    disc("white", 185, 124, 10),
    disc("white", 48, 204, 10),
    shape("white", "M58 224c0-52 14-80 52-80s52 28 52 80z"),
    shape("ink", "M76 160l10-9v73H76zM104 146h12v78h-12zM134 151l10 9v64h-10z"),
    shape("cord", "M88 148l22 38 22-38"),
    shape("red", "M108 184h28v10l-15 3a12 12 0 1 1-13-13z"),
    disc("white", 110, 82, 66),
    disc("blue", 110, 78, 38),
    h("g.pupil", disc("ink", 110, 78, 18), disc("shine", 118, 70, 7)),
    shape("none", "M94 128q16 11 32 0"),
    disc("cheek", 66, 108, 8),
    disc("cheek", 154, 108, 8),
    shape("red", "M56 42C66 2 148-4 166 44c-34-16-76-16-110-2z"),
    shape("red", "M58 42C40 34 24 42 18 54c16 2 28-2 40-12z"),
  );
}

/** Where the webcam goes: clipped to a lamp, looking straight down at the table. */
export function mountingSketch() {
  return drawing(
    "mounting",
    "0 0 340 230",
    block("wood", 50, 190, 12, 36),
    block("wood", 278, 190, 12, 36),
    shape("wood", "M62 132h216l44 54v10H18v-10z"),
    shape("beam", "M176 48L86 140l-24 38h224l-24-38z"),
    shape("pole", "M60 146V62q0-44 46-44h70v14"),
    shape("white", "M42 150q18-16 36 0z"),
    at(176, 42, 1.15, webcam()),
    shape("green", "M104 152h34l-4 22H94z"),
    shape("yellow", "M160 152h32l2 22h-37z"),
    shape("red", "M214 152h34l11 22h-40z"),
    at(117, 150, 0.9, apple()),
    at(235, 150, 0.9, mug()),
    shape("none", "M304 42v106M298 50l6-8 6 8M298 140l6 8 6-8"),
    block("white", 266, 82, 72, 24, 12),
    h("text", { x: 302, y: 99 }, "60–90 cm"),
  );
}

export const WAY_SKETCHES = {
  laptop: () =>
    drawing(
      "way",
      "0 0 160 100",
      block("white", 18, 14, 90, 68, 6),
      shape("white", "M8 82h110l-7 11H15z"),
      smallCard("green", 30, 36, -5),
      shape("beam", "M63 22l88 6v52z"),
      disc("blue", 63, 22, 4),
      shape("wood", "M158 92l-16-4-18-14q-3-6 4-6h16l14 8z"),
      at(132, 54, 1.15, apple()),
    ),
  count: () =>
    drawing(
      "way",
      "0 0 160 100",
      shape("wood", "M6 96l12-24q3-6 9-4l12 6-9 22z"),
      shape("wood", "M154 96l-12-24q-3-6-9-4l-12 6 9 22z"),
      block("white", 50, 34, 60, 46, 6),
      shape("white", "M42 80h76l-6 10H48z"),
      disc("blue", 80, 41, 3),
      shape("none", "M69 61l8 8 15-17"),
      block("yellow", 14, 28, 32, 44, 4, -8),
      at(131, 52, 1.25, apple()),
    ),
  paper: () =>
    drawing(
      "way",
      "0 0 160 100",
      shape("beam", "M80 22L22 92h116z"),
      at(80, 19, 1, webcam()),
      smallCard("green", 30, 58, -12),
      smallCard("yellow", 67, 58, 0),
      smallCard("red", 104, 58, 12),
      at(80, 72, 0.8, apple()),
    ),
  dealt: () =>
    drawing(
      "way",
      "0 0 160 100",
      shape("beam", "M126 22L98 92h56z"),
      block("white", 14, 28, 76, 54, 6),
      shape("white", "M6 82h92l-6 10H12z"),
      smallCard("green", 23, 38, -5),
      smallCard("red", 55, 38, 5),
      at(126, 19, 1, webcam()),
      at(124, 77, 0.95, mug()),
    ),
  photos: () =>
    drawing(
      "way",
      "0 0 160 100",
      block("white", 24, 12, 46, 80, 8, -8),
      smallCard("yellow", 34, 33, -8),
      block("white", 88, 12, 46, 80, 8, 8),
      at(111, 50, 1, apple()),
      disc("ink", 107, 81, 2),
      shape("none", "M142 16l8-7M146 28l10-1M132 8l1-6"),
    ),
};

export const applePicture = () => drawing("apple", "-22 -24 44 44", apple());
