// What the set-up screen is filling in. It is remembered, so that the next game needs one tap.

import { recall, remember } from "../core/memory.js";
import { language, t } from "../core/text.js";
import { PAWN_COLOURS } from "../parts/pawn.js";

export const [MIN_PLAYERS, MAX_PLAYERS] = [2, 6];
export const OUR_HOURGLASS = 40;

const DEFAULTS = {
  players: [],
  teams: false,
  way: null,
  material: "screen",
  variant: "standard",
  verdicts: "classic",
  pawns: "app",
  hourglass: OUR_HOURGLASS,
  rooms: "",
  deck: null,
};

export function loadDraft() {
  const draft = { ...structuredClone(DEFAULTS), ...recall("setup", {}) };
  while (draft.players.length < MIN_PLAYERS) addPlayer(draft);
  return draft;
}

export const keepDraft = (draft) => remember("setup", draft);

export function addPlayer(draft) {
  const colour = Object.keys(PAWN_COLOURS).find((name) => draft.players.every((player) => player.colour !== name));
  draft.players.push({ name: "", partner: "", colour });
}

/** `material` is where the cards come from: the screen, our printed deck, or the box with its board and hourglass. */
export function withMaterial(material) {
  return {
    material,
    pawns: material === "box" ? "players" : "app",
    hourglass: material === "box" ? null : OUR_HOURGLASS,
  };
}

export function withWay(draft, way) {
  const material = way === "paper" ? (draft.material === "screen" ? "printed" : draft.material) : "screen";
  return { way, ...(material !== draft.material && withMaterial(material)) };
}

/** The body of POST /api/games. Rows that were left blank are no players. */
export function gameOf(draft) {
  const player = ({ name, partner, colour }) => {
    const members = [name.trim(), partner.trim()];
    return draft.teams && members.every(Boolean)
      ? { name: t("setup.team_name", { first: members[0], second: members[1] }), colour, members }
      : { name: members.find(Boolean), colour };
  };
  return {
    players: draft.players.filter(({ name, partner }) => name.trim() || (draft.teams && partner.trim())).map(player),
    language: language(),
    variant: draft.variant,
    verdicts: draft.verdicts,
    cards: draft.material === "screen" ? "dealt" : "paper",
    pawns: draft.pawns,
    rooms: draft.rooms.trim(),
    house: { hourglass_seconds: draft.hourglass },
    deck: draft.deck,
    webcam: draft.way !== "photos",
  };
}
