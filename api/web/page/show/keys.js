// Each player's key is the first free letter of their name: even a child who cannot read knows that one.

import { h } from "../core/dom.js";
import { folded, t } from "../core/text.js";

const SPACE = " ";

/** Maps player names to keys. Initials are assigned first. A solo player gets the space bar. */
export function keysOf(players) {
  if (players.length === 1) return new Map([[players[0].name, SPACE]]);
  const keys = new Map();
  const give = (name, candidates) => {
    const key = candidates.find((key) => ![...keys.values()].includes(key));
    if (key && !keys.has(name)) keys.set(name, key);
  };
  const letters = (name) => folded(name).match(/[a-z]/g) ?? [];
  for (const { name } of players) give(name, letters(name).slice(0, 1));
  players.forEach(({ name }, seat) => give(name, [...letters(name), String(seat + 1)]));
  return keys;
}

/** The name of the player whose key was pressed. Typing in a field, shortcuts and key repeats are ignored. */
export function playerPressing(event, players) {
  if (!isPlainPress(event)) return undefined;
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1]; // a French keyboard's digits need Shift
  return [...keysOf(players)].find(([, key]) => key === event.key.toLowerCase() || key === digit)?.[0];
}

export const isPlainPress = (event) =>
  !(event.repeat || event.ctrlKey || event.metaKey || event.altKey) &&
  !document.querySelector("dialog[open]") &&
  !event.target.closest?.("input:not([type=radio]), textarea, select");

export const keyCap = (key) => h("kbd.key-cap", key === SPACE ? t("show.space") : key.toUpperCase());
export const keyName = (key) => (key === SPACE ? "Space" : key);
