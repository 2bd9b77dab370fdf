// The order of the show. Players go from the last to the leader. Each has their haul at a glance, then only the steps
// that move their pawn or need the table: their sum (R14), an object (R15), their discards (R16). What has been shown
// keeps its place, whatever the table decides.

import { accountOf, needsTheTable, placementOf } from "../game/facts.js";

export const finale = { kind: "finale" };

export function playersInOrder(game) {
  return [...game.players].sort((one, other) => one.square - other.square).map(({ name }) => name);
}

/** A no that was announced during play has been heard already. Any other open question is the table's. */
export function isOpen(game, id) {
  const { held_back: heldBack, verdict, awaiting, contested } = placementOf(game, id) ?? {};
  return game.unsettled.includes(id) && !(heldBack && verdict === "no" && !awaiting && !contested);
}

const movesBy = (game, player, isWanted) =>
  !game.hunt && accountOf(game, player).lines.some((line) => line.squares !== 0 && isWanted(line));

/** Whether the object has a step of its own. */
export const isEventful = (game, { id, player }) =>
  isOpen(game, id) || movesBy(game, player, (line) => line.placement === id);

/** `seen` lists the ids of the objects that have been shown, in order. Then come the doubtful ones. */
function objectsOf(game, player, seen) {
  const order = [...seen, ...game.unsettled, ...game.placements.map(({ id }) => id)];
  return game.placements
    .filter((placement) => [null, placement.player].includes(player))
    .filter((placement) => seen.includes(placement.id) || isEventful(game, placement))
    .sort((one, other) => order.indexOf(one.id) - order.indexOf(other.id))
    .map(({ player, id }) => ({ kind: "object", player, id }));
}

/** Hunters have one haul, and no pawns. */
export function beatsOf(game, players, seen) {
  if (game.hunt) return [{ kind: "haul" }, ...objectsOf(game, null, seen), finale];
  const ofPlayer = (player) => [
    haulOf(game, player).length > 0 && { kind: "haul", player },
    movesBy(game, player, ({ rule }) => rule === "R14") && { kind: "sum", player },
    ...objectsOf(game, player, seen),
    movesBy(game, player, ({ rule }) => rule === "R16") && { kind: "total", player },
  ];
  return [...players.flatMap(ofPlayer).filter(Boolean), finale];
}

/** Without a player, everybody's. */
export const haulOf = (game, player) =>
  game.placements.filter((placement) => placement.counts && [undefined, placement.player].includes(player));

export const isSame = (one, other) => one.kind === other.kind && one.player === other.player && one.id === other.id;

/** Whether the show cannot go on by itself from this beat. */
export function awaitsTheTable(game, { kind, id }) {
  if (kind === "object") return isOpen(game, id) || game.unpriced.includes(id);
  return kind === "finale" && [...questionsLeft(game), ...game.unpriced, ...game.strays].length > 0;
}

/** At the end. To pass over a no in silence is to agree with it. */
export const questionsLeft = (game) =>
  game.unsettled
    .map((id) => placementOf(game, id))
    .filter((placement) => placement.stands || placement.awaiting || needsTheTable(placement));

/** Where a pawn stands once the beats up to and including `beats[index]` have been shown. */
export function squareAt(game, player, beats, index) {
  const shown = beats.slice(0, index + 1).filter((beat) => beat.player === player);
  const hasShown = (line) => {
    if (line.rule === "R15") return shown.some(({ id }) => id === line.placement);
    return line.rule === "R13" || shown.some(({ kind }) => kind === (line.rule === "R14" ? "sum" : "total"));
  };
  return accountOf(game, player)
    .lines.filter(hasShown)
    .reduce((square, line) => square + line.squares, 0);
}
