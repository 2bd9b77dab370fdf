// A phone during play: its card, and its objects so far.

import { confirm } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { counted, t } from "../core/text.js";
import { act, occasionOf } from "../game/actions.js";
import { hearButton } from "../game/aloud.js";
import { clockFace, huntLeft } from "../game/clock.js";
import { nextLine } from "../game/facts.js";
import { pileChoice, piles } from "../game/piles.js";
import { track } from "../game/track.js";
import { button } from "../parts/button.js";
import { cardFace } from "../parts/card.js";
import { cameraHint, photoSender } from "./camera.js";
import { mayVote, myObjects, objectList, ownQuestions } from "./objects.js";

export function hand(game, me, seats) {
  const line = game.pawns === "players" && nextLine(game);
  const finds = game.placements.filter(({ counts }) => counts);
  const toVote = finds.filter((placement) => placement.disputed && mayVote(placement, seats));
  const isNamed = seats.length > 1;
  return [
    ownQuestions(finds, seats),
    game.hunt ? huntClock(game) : track(game),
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

function huntClock(game) {
  const values = { time: clockFace(huntLeft(game)), finds: counted("show.found", game.hunt.finds) };
  return h("p.order", { role: "timer" }, t("hunt.clock", values));
}

function dealtCard(game, me, isNamed) {
  const discard = async () => {
    const text = t(me.level === "child" ? "rules.free_discard" : "rules.discard");
    const sure = game.hunt || (await confirm({ title: t("phone.discard_title"), text, yes: t("hand.discard") }));
    if (sure) act("discard", { player: me.name, occasion: occasionOf(game, { player: me.name }) });
  };
  return [
    h(".dealt-card", { key: me.hand.card?.id }, cardFace(me.hand.card ?? me.hand)),
    game.webcam && h("p.order", t("phone.to_zone")),
    sender(game, me, isNamed, [
      button(t(game.hunt ? "show.skip" : "hand.discard"), discard, {
        look: "small ghost",
        icon: game.hunt ? "next" : "bin",
      }),
      hearButton(me),
    ]),
    pileChoice(game, me),
  ];
}

function paperCard(game, me, isNamed) {
  return [h("p.order", t(game.webcam ? "rules.find_paper" : "phone.paper_photo")), sender(game, me, isNamed)];
}

function sender(game, me, isNamed, beside = null) {
  const [label, look] = game.webcam ? [t("phone.out_of_view"), ""] : [t("phone.found"), "primary big"];
  return [photoSender(game, me, label, { look, beside, isNamed }), cameraHint()];
}
