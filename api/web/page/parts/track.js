// The board: squares 0 to 16, the three challenge lines, and the pawns.

import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { icon } from "./icons.js";
import { pawn } from "./pawn.js";

export const FINISH = 16;
export const LINES = { green: 5, yellow: 9, red: 13 };

/** `squareOf(player)` says where each pawn stands; `spotlight` names the player whose pawn stands out. */
export function track(game, squareOf = (player) => player.square, spotlight = null) {
  const places = game.players.map((player) => Math.min(Math.max(squareOf(player), 0), FINISH));
  const summary = game.players.map((player) => t("track.pawn", { player: player.name, square: squareOf(player) }));
  return h(
    ".track",
    { role: "img", "aria-label": summary.join(", ") },
    h(".squares", Array.from({ length: FINISH + 1 }, (_, number) => square(game, number))),
    Object.entries(LINES).map(([line, at]) => challengeLine(game, line, at)),
    game.players.map((player, index) => {
      const crowd = places.filter((place) => place === places[index]).length;
      const rank = places.slice(0, index).filter((place) => place === places[index]).length;
      const style = { "--at": places[index], "--shift": crowd > 1 ? rank / (crowd - 1) - 0.5 : 0, "--crowd": crowd };
      const dimmed = spotlight && spotlight !== player.name;
      return h(
        ".runner",
        { key: player.name, style, class: dimmed && "dimmed" },
        h(".hop", { key: places[index] }, pawn(player)),
      );
    }),
  );
}

function square(game, number) {
  const { variant, house } = game.setup;
  const tier = number >= house.first_red_square ? "red" : number >= house.first_yellow_square ? "yellow" : "green";
  const look = [variant === "extreme" && `painted tier-${tier}`, number === FINISH && "finish"];
  return h(".square", { class: look }, h("span", number));
}

function challengeLine(game, line, at) {
  const played = game.challenges.some((challenge) => challenge.line === line && ["won", "lost"].includes(challenge.stage));
  const look = [`tier-${line}`, played && "played"];
  return h(".line", { class: look, style: { "--at": at } }, h("span", icon(played ? "yes" : "bolt")));
}
