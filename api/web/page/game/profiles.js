// Each player's settings, which this browser remembers under the player's name.

import { recall, remember } from "../core/memory.js";
import { folded } from "../core/text.js";

const USUAL = { level: "standard", head_start: 0, reads: true, pile: null };

const known = new Map(recall("profiles", []));

export const isKnown = (name) => known.has(folded(name));

export const profileOf = (name) => ({ ...USUAL, ...known.get(folded(name)) });

export function keepProfile(name, choices) {
  known.set(folded(name), { ...profileOf(name), ...choices });
  remember("profiles", [...known]);
}
