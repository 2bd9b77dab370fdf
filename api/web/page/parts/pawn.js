// A pawn bears its player's initial, so that nobody needs colour vision to find theirs.

import { h } from "../core/dom.js";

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

export function pawn(player) {
  const initial = [...(player?.name ?? "").trim()][0]?.toUpperCase();
  return h(
    "svg.pawn",
    { viewBox: "0 0 48 62", style: tinted(player), "aria-hidden": true },
    h("path", { d: "M17 26c0 12-11 17-11 27 0 8 36 8 36 0 0-10-11-15-11-27z" }),
    h("circle", { cx: 24, cy: 18, r: 15.5 }),
    h("text", { x: 24, y: 25 }, initial),
  );
}

export function playerTag(player) {
  return h("span.player-tag", pawn(player), h("span.name", player.name));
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
