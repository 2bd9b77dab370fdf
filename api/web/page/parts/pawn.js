// A pawn bears its player's initial, so that nobody needs colour vision to find theirs.

import { h } from "../core/dom.js";
import { status } from "../core/status.js";

const LONG_NAME = 10; // characters: a longer name is set smaller, and on several lines rather than cut

export const PAWN_COLOURS = {
  blue: "#4aa8ff",
  pink: "#ff85c8",
  orange: "#ff9a3d",
  purple: "#b890ff",
  green: "#5fd97f",
  yellow: "#ffdc4a",
  red: "#ff6b62",
  white: "#f4f1fa",
};

/** The style that gives an element, and all within it, the player's colour. */
export function tinted(player) {
  return { "--player": PAWN_COLOURS[player?.colour] ?? PAWN_COLOURS.white };
}

/** Names with the same initial add the first letter that tells them all apart: Papa and Papi become Pa and Pi. */
function initials(name, names) {
  const letters = (text) => [...text.replace(/\s/g, "").toLowerCase()];
  const [first = "", ...rest] = letters(name);
  const alike = names.filter((other) => letters(other)[0] === first);
  if (alike.length < 2 || !alike.includes(name)) return [first.toUpperCase()];
  const rests = alike.map((other) => letters(other).slice(1));
  const longest = Math.max(...rests.map(({ length }) => length));
  const place = [...Array(longest).keys()].find((at) => new Set(rests.map((it) => it[at])).size === rests.length);
  return [first.toUpperCase(), place === undefined ? alike.indexOf(name) + 1 : rest[place]];
}

export function pawn(player) {
  const names = status.game?.players.map(({ name }) => name) ?? [];
  const [initial, second] = initials(player?.name ?? "", names);
  return h(
    "svg.pawn",
    { viewBox: "0 0 48 62", style: tinted(player), "aria-hidden": true },
    h("path", { d: "M17 26c0 12-11 17-11 27 0 8 36 8 36 0 0-10-11-15-11-27z" }),
    h("circle", { cx: 24, cy: 18, r: 15.5 }),
    h("text", { x: 24, y: second ? 24 : 25, class: second && "pair" }, initial, second),
  );
}

export function playerTag(player) {
  const name = h("span.name", { class: player.name.length > LONG_NAME && "long" }, player.name);
  return h("span.player-tag", pawn(player), name);
}

/** A button for each player, in their colour. `others` come after them. */
export function playerButtons(label, players, onchoose, { look, others } = {}) {
  const choose = (player) =>
    h(
      "button.button",
      { key: player.name, type: "button", class: look, style: tinted(player), onclick: () => onchoose(player) },
      playerTag(player),
    );
  return h(".people", { role: "group", "aria-label": label }, players.map(choose), others);
}
