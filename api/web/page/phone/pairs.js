// A phone while pairs are shown: one photo for each card with its object.

import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { placementOf, playerOf } from "../game/facts.js";
import { halfOf } from "../game/halves.js";
import { sendPhoto } from "../game/outbox.js";
import { button, photoButton } from "../parts/button.js";
import { tinted } from "../parts/pawn.js";
import { cameraHint } from "./camera.js";
import { mayVote, myObjects, objectList, ownQuestions } from "./objects.js";

/** `onswitch` lets one phone photograph for everybody. */
export function pairs(game, me, seats, onswitch) {
  const send = (photo) => sendPhoto(game, { player: me.name, photo, is_pair: true });
  const half = halfOf(game, me.name);
  const shown = placementOf(game, game.count.beat?.id);
  const isOthers = shown && playerOf(game, shown.player) !== me;
  const toVote = game.placements.filter((it) => (it.contested || it === shown) && isOthers && mayVote(it, seats));
  return [
    half ? h(".panel", { role: "status" }, half) : h("p.order", t("pairs.photo_guide")),
    h(
      ".sender",
      { key: me.name, style: tinted(me) },
      photoButton(t("pairs.take"), send, { look: "primary big", capture: true }),
      h(
        ".row.centred",
        photoButton(t("phone.gallery"), send, { look: "small ghost", icon: "photos" }),
        seats.length === 1 && button(t("pairs.other_player"), onswitch, { look: "small ghost", icon: "again" }),
      ),
    ),
    game.placements.length === 0 && cameraHint(),
    ownQuestions(game.placements, seats),
    myObjects(game, me),
    objectList(t("pairs.on_screen"), game, toVote),
  ];
}
