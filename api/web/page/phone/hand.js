// A phone during play: its card, and its objects so far.

import { confirm } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { act, occasionOf } from "../game/actions.js";
import { hearButton } from "../game/aloud.js";
import { nextLine } from "../game/facts.js";
import { piles } from "../game/piles.js";
import { track } from "../game/track.js";
import { button } from "../parts/button.js";
import { cardFace } from "../parts/card.js";
import { cameraHint, photoSender } from "./camera.js";
import { mayVote, myObjects, objectList, ownQuestions } from "./objects.js";

export function hand(game, me, seats) {
  const line = game.pawns === "players" && nextLine(game);
  const counted = game.placements.filter(({ counts }) => counts);
  const toVote = counted.filter((placement) => placement.disputed && mayVote(placement, seats));
  const isNamed = seats.length > 1;
  return [
    ownQuestions(counted, seats),
    track(game),
    h(
      ".play",
      { key: me.name },
      game.cards === "paper" ? paperCard(game, me, isNamed) : me.hand ? dealtCard(game, me, isNamed) : piles(game, me),
    ),
    line &&
      button(t("challenge.shout"), () => act("call_challenge", { caller: me.name, line }), {
        look: "big",
        icon: "bolt",
      }),
    objectList(t("phone.to_vote"), game, toVote),
    myObjects(game, me),
  ];
}

function dealtCard(game, me, isNamed) {
  const discard = async () => {
    const sure = await confirm({ title: t("phone.discard_title"), text: t("rules.discard"), yes: t("hand.discard") });
    if (sure) act("discard", { player: me.name, occasion: occasionOf(game, { player: me.name }) });
  };
  return [
    h(".dealt-card", { key: me.hand.card?.id }, cardFace(me.hand.card ?? me.hand)),
    game.webcam && h("p.order", t("phone.to_zone")),
    sender(game, me, isNamed, [
      button(t("hand.discard"), discard, { look: "small ghost", icon: "bin" }),
      hearButton(me),
    ]),
  ];
}

function paperCard(game, me, isNamed) {
  return [h("p.order", t(game.webcam ? "rules.find_paper" : "phone.paper_photo")), sender(game, me, isNamed)];
}

function sender(game, me, isNamed, beside = null) {
  const [label, look] = game.webcam ? [t("phone.out_of_view"), ""] : [t("phone.found"), "primary big"];
  return [photoSender(game, me, label, { look, beside, isNamed }), cameraHint()];
}
