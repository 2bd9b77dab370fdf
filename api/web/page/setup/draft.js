// What the set-up screen is filling in. It is remembered, so that the next game needs one tap.

import { recall, remember } from "../core/memory.js";
import { status } from "../core/status.js";
import { language, t } from "../core/text.js";
import { HUNT } from "../game/creation.js";
import { isKnown, keepProfile, profileOf } from "../game/profiles.js";
import { PAWN_COLOURS } from "../parts/pawn.js";

export const [MIN_PLAYERS, MAX_PLAYERS] = [2, 6];
export const OUR_HOURGLASS = 40;

const DEFAULTS = {
  players: [],
  teams: false,
  mode: "race",
  way: null,
  autoDraw: false,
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
  draft.way ??= suggestedWay();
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

export const withBox = (hasBox) =>
  hasBox ? { way: "count", ...withMaterial("box") } : { way: suggestedWay(), ...withMaterial("screen") };

export function withWay(draft, way) {
  const material = draft.material === "box" ? "box" : way === "paper" ? "printed" : "screen";
  return { way, ...(material !== draft.material && withMaterial(material)) };
}

// Suggests playing with the laptop alone, unless a webcam or phones have been set up.
function suggestedWay() {
  const { camera, phones } = status.app;
  if (camera.status !== "off" || camera.source) return "dealt";
  return phones.on ? "photos" : "laptop";
}

const membersOf = (draft, { name, partner }) =>
  [name, draft.teams ? partner : ""].map((it) => it.trim()).filter(Boolean);

export function nameOf(draft, player) {
  const [first = "", second] = membersOf(draft, player);
  return second ? t("setup.team_name", { first, second }) : first;
}

/**
 * A row's settings: those saved under its name, overridden by any chosen while it was `unnamed`. A name with no saved
 * settings inherits what the row had `beforeEdit`.
 */
export function choicesOf(draft, player) {
  const name = nameOf(draft, player);
  return { ...profileOf(name), ...(!isKnown(name) && player.beforeEdit), ...player.unnamed };
}

/**
 * An edit that keeps the first or last letter is a correction, and keeps the settings. Otherwise it is a new player.
 */
export function rename(draft, player, field, text) {
  const [old, typed] = [player[field], text].map((it) => [...it.toLowerCase()]);
  const isMend = typed.length > 0 && (field === "partner" || old[0] === typed[0] || old.at(-1) === typed.at(-1));
  if (!isMend) player.beforeEdit = {};
  else player.beforeEdit ??= profileOf(nameOf(draft, player));
  player[field] = text;
}

export function keepChoices(draft) {
  for (const player of draft.players.filter((it) => (it.unnamed || it.beforeEdit) && nameOf(draft, it))) {
    keepProfile(nameOf(draft, player), choicesOf(draft, player));
    delete player.unnamed;
    delete player.beforeEdit;
  }
}

/** The request fields that games and counts share. Blank player rows are left out. */
function tableOf(draft) {
  const player = (row) => {
    const members = membersOf(draft, row);
    return { name: nameOf(draft, row), colour: row.colour, ...choicesOf(draft, row), ...(members[1] && { members }) };
  };
  const players = draft.players.filter((row) => nameOf(draft, row)).map(player);
  return { players, language: language(), rooms: draft.rooms.trim(), deck: draft.deck };
}

export const countOf = (draft) => ({ ...tableOf(draft), shown: true });

/** The body of POST /api/games, or `null` for a game with no screen. */
export function gameOf(draft) {
  const common = tableOf(draft);
  if (draft.mode === "hunt") return { ...common, ...HUNT };
  if (draft.way === "count") return null;
  return {
    ...common,
    variant: draft.variant,
    verdicts: draft.verdicts,
    cards: draft.material === "screen" ? "dealt" : "paper",
    pawns: draft.pawns,
    house: { hourglass_seconds: draft.hourglass },
    webcam: ["dealt", "paper"].includes(draft.way),
    laptop: draft.way === "laptop",
    auto_draw: draft.way === "laptop" || draft.autoDraw,
  };
}
