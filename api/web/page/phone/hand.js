// A phone during play: its card, and its objects so far.

import { confirm } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { act } from "../game/actions.js";
import { piles } from "../game/piles.js";
import { track } from "../game/track.js";
import { button } from "../parts/button.js";
import { cardFace } from "../parts/card.js";
import { photoSender } from "./camera.js";
import { myObjects, objectList } from "./objects.js";

export function hand(game, me) {
  const mayCall = game.pawns === "players" && game.challenges.length < Object.keys(game.board.lines).length;
  const toVote = game.placements.filter(
    ({ disputed, counts, player, votes }) => disputed && counts && player !== me.name && !Object.hasOwn(votes, me.name),
  );
  return [
    track(game),
    h(
      ".play",
      { key: me.name },
      game.cards === "paper" ? paperCard(game, me) : me.hand ? dealtCard(game, me) : piles(game, me),
    ),
    mayCall &&
      button(t("challenge.shout"), () => act("call_challenge", { caller: me.name }), { look: "big", icon: "bolt" }),
    objectList(t("phone.to_vote"), game, toVote),
    myObjects(game, me),
  ];
}

function dealtCard(game, me) {
  const discard = async () => {
    const sure = await confirm({ title: t("phone.discard_title"), text: t("rules.discard"), yes: t("hand.discard") });
    if (sure) act("discard", { player: me.name });
  };
  return [
    h(".dealt-card", { key: me.hand.card?.id }, cardFace(me.hand.card ?? me.hand)),
    game.webcam && h("p.order", t("phone.to_zone")),
    sender(game, me, button(t("hand.discard"), discard, { look: "small ghost", icon: "bin" })),
  ];
}

function paperCard(game, me) {
  return [h("p.order", t(game.webcam ? "rules.find_paper" : "phone.paper_photo")), sender(game, me)];
}

function sender(game, me, beside = null) {
  return game.webcam
    ? photoSender(t("phone.out_of_view"), me, { look: "", beside })
    : photoSender(t("phone.found"), me, { beside });
}
