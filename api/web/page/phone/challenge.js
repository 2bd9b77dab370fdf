import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { act } from "../game/actions.js";
import { callText, challengeCard, sand, shout } from "../game/challenge-parts.js";
import { placementOf } from "../game/facts.js";
import { button } from "../parts/button.js";
import { photoSender } from "./camera.js";
import { objectList } from "./objects.js";

export function challenge(game, me, seats) {
  const { challenge } = game;
  if (challenge.stage === "called") {
    const isCaller = seats.some(({ name }) => name === challenge.caller);
    return h(
      ".stack.centred.stopped",
      h("p.cry", { role: "alert" }, shout()),
      h("h2", t("challenge.come_back")),
      h("p", callText(challenge)),
      isCaller && button(t("challenge.turn"), () => act("start_challenge"), { look: "big", icon: "hourglass" }),
    );
  }
  return [
    h(".phone-race", challengeCard(challenge), sand(game)),
    h("p.order", t(game.webcam ? "challenge.bring_webcam" : "challenge.first_wins")),
    photoSender(t(game.webcam ? "phone.out_of_view" : "phone.found"), me, { look: game.webcam ? "" : "big" }),
    objectList(t("challenge.attempts"), game, challenge.attempts.map((id) => placementOf(game, id)).filter(Boolean)),
  ];
}
