// The table screen, while everyone is searching the house.

import { h } from "../core/dom.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { act } from "../game/actions.js";
import { nextLine, usesLaptop, usesWebcam } from "../game/facts.js";
import { track } from "../game/track.js";
import { button } from "../parts/button.js";
import { boothMirror } from "../show/mirror.js";
import { gameBar, gameNotices } from "./bar.js";
import { feed } from "./feed.js";
import { seat } from "./seat.js";
import { callsBySpace } from "./space-bar.js";
import { tablePicture } from "./table-picture.js";

export function tableScreen(game) {
  // With paper cards there are no hands to show, so the picture takes their place.
  const layout = game.cards === "paper" ? "paper" : "dealt";
  const picture = usesLaptop(game) ? boothMirror(game) : usesWebcam(game) && tablePicture(game);
  const way = game.laptop ? "laptop" : game.webcam ? game.cards : "photos";
  return h(
    ".frame.table",
    {
      class: [layout, picture ? "filmed" : "unfilmed", game.players.length > 3 && "crowded"],
      "data-players": game.players.length,
    },
    gameBar(game, t(`table.title_${status.app.demo ? "demo" : way}`)),
    gameNotices(game),
    h(
      "main",
      h(".board", track(game), game.pawns === "players" && h("p.hint", t("table.own_board"))),
      h(".calls", callButtons(game)),
      h(
        ".seats",
        game.players.map((player) => seat(game, player)),
      ),
      picture,
      feed(game),
    ),
  );
}

function callButtons(game) {
  const line = nextLine(game);
  const key = callsBySpace(game) && h("kbd", { "aria-hidden": true }, t("table.space_bar"));
  return [
    button([t("challenge.shout"), key], () => act("call_challenge", { line }), {
      look: `big call tier-${line ?? "none"}`,
      icon: "bolt",
      disabled: !line,
    }),
    button(t("table.end"), () => act("end_game"), { look: "big", icon: "flag" }),
  ];
}
