// The board: squares 0 to 16, the three challenge lines, and the pawns.

import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { icon } from "../parts/icons.js";
import { pawn } from "../parts/pawn.js";
import { isOver } from "./facts.js";

/** `squareOf(player)` says where each pawn stands; `spotlight` names the player whose pawn stands out. */
export function track(game, squareOf = (player) => player.square, spotlight = null) {
  const places = game.players.map((player) => Math.min(Math.max(squareOf(player), 0), game.board.finish));
  const summary = game.players.map((player) => t("track.pawn", { player: player.name, square: squareOf(player) }));
  return h(
    ".track",
    { role: "img", "aria-label": summary.join(", ") },
    h(
      ".squares",
      Array.from({ length: game.board.finish + 1 }, (_, number) => square(game, number)),
    ),
    Object.entries(game.board.lines).map(([line, at]) => challengeLine(game, line, at)),
    game.players.map((player, index) => {
      const crowd = places.filter((place) => place === places[index]).length;
      const rank = places.slice(0, index).filter((place) => place === places[index]).length;
      const style = { "--at": places[index], ...huddle(rank, crowd) };
      const dimmed = spotlight && spotlight !== player.name;
      return h(
        ".runner",
        { key: player.name, style, class: dimmed && "dimmed" },
        h(".hop", { key: places[index] }, pawn(player)),
      );
    }),
  );
}

// Pawns that share a square stand three to a row.
function huddle(rank, crowd) {
  const row = Math.floor(rank / 3);
  const inRow = Math.min(3, crowd - 3 * row);
  return { "--shift": ((rank % 3) - (inRow - 1) / 2) * 0.42, "--lift": row, "--size": [1, 0.85][crowd - 1] ?? 0.72 };
}

function square(game, number) {
  const { variant, house } = game;
  const tier = number >= house.first_red_square ? "red" : number >= house.first_yellow_square ? "yellow" : "green";
  const look = [variant === "extreme" && `painted tier-${tier}`, number === game.board.finish && "finish"];
  return h(".square", { class: look }, h("span", number));
}

function challengeLine(game, line, at) {
  const played = game.challenges.some((challenge) => challenge.line === line && isOver(challenge));
  const look = [`tier-${line}`, played && "played"];
  return h(".line", { class: look, style: { "--at": at } }, h("span", icon(played ? "yes" : "bolt")));
}
