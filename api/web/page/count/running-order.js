// The order of the show. Players go from the last to the leader; each has their sum (R14), their objects with the
// doubtful ones first (R15), and their total (R16). What has been shown keeps its place, whatever the table decides.

import { accountOf } from "../game/facts.js";

export const finale = { kind: "finale" };

export function playersInOrder(game) {
  return [...game.players].sort((one, other) => one.square - other.square).map(({ name }) => name);
}

/** `seen` lists the ids of the objects that have been shown, in order. */
function objectsOf(game, player, seen) {
  const rank = ({ id }) =>
    seen.includes(id)
      ? seen.indexOf(id) - seen.length
      : game.unsettled.includes(id)
        ? game.unsettled.indexOf(id)
        : game.unsettled.length;
  return game.placements
    .filter((placement) => placement.player === player && placement.counts)
    .sort((one, other) => rank(one) - rank(other));
}

export function beatsOf(game, players, seen) {
  const ofPlayer = (player) => [
    { kind: "sum", player },
    ...objectsOf(game, player, seen).map(({ id }) => ({ kind: "object", player, id })),
    { kind: "total", player },
  ];
  return [...players.flatMap(ofPlayer), finale];
}

export const isSame = (one, other) => one.kind === other.kind && one.player === other.player && one.id === other.id;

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
