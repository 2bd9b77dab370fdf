// A phone during the final count: it follows the big screen, to vote or to plead.

import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { declarationFields, needsDeclarations } from "../game/declarations.js";
import { placementOf, playerOf, shownSquare } from "../game/facts.js";
import { track } from "../game/track.js";
import { playerTag } from "../parts/pawn.js";
import { hearing, myObjects, objectList, ownQuestions } from "./objects.js";

export function jury(game, me, seats) {
  return [
    !game.hunt && track(game, (player) => shownSquare(game, player)),
    business(game, me, seats),
    game.count.stage === "show" && myObjects(game, me),
  ];
}

function business(game, me, seats) {
  const placement = placementOf(game, game.count.beat?.id);
  if (placement)
    return h(
      "section.panel.stack.in-question",
      { key: placement.id },
      h("h2", playerTag(playerOf(game, placement.player))),
      hearing(game, placement),
    );
  const isShowOn = game.count.stage === "show";
  const unread = game.unread.map((id) => placementOf(game, id)).filter(({ player }) => player === me.name);
  return [
    h(
      ".stack.centred.stopped",
      !isShowOn && [h("p.cry", h("span.shout", t("count.stop"))), h("h2", { role: "alert" }, t("challenge.come_back"))],
      h("p", t("phone.watch_screen")),
    ),
    ownQuestions(
      game.unpriced.map((id) => placementOf(game, id)),
      seats,
    ),
    objectList(t("phone.unread"), game, unread),
    !isShowOn && needsDeclarations(game) && h(".panel.stack", declarationFields(game, me)),
  ];
}
