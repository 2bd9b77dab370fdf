import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { act } from "../game/actions.js";
import { typeChallengeCard } from "../game/cards.js";
import { callText, challengeCard, sand, shout } from "../game/challenge-parts.js";
import { placementOf } from "../game/facts.js";
import { sendPhoto } from "../game/outbox.js";
import { button, photoButton } from "../parts/button.js";
import { cameraHint, photoSender } from "./camera.js";
import { awaitedWords, objectList } from "./objects.js";

export function challenge(game, _, seats) {
  const { challenge } = game;
  const isCaller = seats.some(({ name }) => name === challenge.caller);
  const cardQuestion = isCaller && game.cards === "paper" && !challenge.card && askForCard(game);
  if (challenge.stage === "called") {
    return h(
      ".stack.centred.stopped",
      h("p.cry", { role: "alert" }, shout()),
      h("h2", t("challenge.come_back")),
      h("p", callText(challenge)),
      cardQuestion,
      isCaller && button(t("challenge.turn"), () => act("start_challenge"), { look: "big", icon: "hourglass" }),
    );
  }
  const attempts = challenge.attempts.map((id) => placementOf(game, id)).filter(Boolean);
  // Every seat races, so each has its own button, and the phone's selected seat does not change.
  const sender = (seat) =>
    photoSender(game, seat, t(game.webcam ? "phone.out_of_view" : "phone.found"), {
      look: game.webcam || seats.length > 1 ? "" : "big",
      isNamed: seats.length > 1,
    });
  return [
    awaitedWords(attempts, seats),
    cardQuestion,
    h(".phone-race", challengeCard(challenge), sand(game)),
    h("p.order", t(game.webcam ? "challenge.bring_webcam" : "challenge.first_wins")),
    seats.map(sender),
    cameraHint(),
    objectList(t("challenge.attempts"), game, attempts),
  ];
}

function askForCard(game) {
  const photograph = (photo) => sendPhoto(game, { challenge_card: true, photo });
  return h(
    ".panel.question",
    h("h3", t(`phone.challenge_card_${game.challenge.tier}`)),
    h(
      ".row.centred",
      photoButton(t("count.photo_card"), photograph, { look: "small", capture: true }),
      button(t("challenge.type_card"), () => typeChallengeCard(game.challenge), { look: "small", icon: "pencil" }),
    ),
  );
}
