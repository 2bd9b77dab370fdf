// "DÉFI !" takes over the screen.

import { confirm } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { act, occasionOf, sendPicture } from "../game/actions.js";
import { typeChallengeCard } from "../game/cards.js";
import { callText, challengeCard, sand, shout } from "../game/challenge-parts.js";
import { sandLeft } from "../game/clock.js";
import { needsTheTable, placementOf, usesLaptop, usesWebcam } from "../game/facts.js";
import { feedItem } from "../game/feed-item.js";
import { bothPictures, rulingButtons, votes } from "../game/hearing.js";
import { button, photoButton } from "../parts/button.js";
import { hourglass } from "../parts/hourglass.js";
import { playerButtons } from "../parts/pawn.js";
import { booth } from "../show/booth.js";
import { boothMirror, keyButtons } from "../show/mirror.js";
import { gameBar, gameNotices } from "./bar.js";
import { openCorrection } from "./correction.js";
import { unassigned } from "./feed.js";
import { addForAnyone } from "./missed.js";
import { tablePicture } from "./table-picture.js";

export function challengeScreen(game) {
  const { challenge } = game;
  const isRunning = challenge.stage === "running";
  return h(
    ".takeover.challenge",
    { key: challenge.line, class: [`tier-${challenge.line}`, challenge.stage] },
    h(
      ".frame",
      gameBar(game, isRunning ? [shout(), " ", t("challenge.first_wins")] : callText(challenge)),
      gameNotices(game),
      h("main", isRunning ? race(game) : call(game), winnerRow(game)),
    ),
  );
}

function call(game) {
  const { challenge } = game;
  const start = () => act("start_challenge");
  // The focus is taken so that Enter turns the hourglass.
  const created = (element) => element.focus({ preventScroll: true });
  return h(
    ".call-up",
    h(".card-side", challengeCard(challenge), cardButton(game)),
    h(
      ".stack.centred",
      h("p.cry", { role: "alert" }, shout()),
      h("h2", t("challenge.come_back")),
      game.cards === "paper" &&
        !challenge.card &&
        h("p", t(usesWebcam(game) ? "challenge.show_card" : "challenge.draw_card")),
      button(t("challenge.turn"), start, { look: "big", icon: "hourglass", created }),
    ),
    h(".watch-side", besideTheCall(game)),
  );
}

// A player who pressed their key before the challenge was called still gets their shot.
function besideTheCall(game) {
  if (booth.turn) return boothMirror(game);
  return game.cards === "paper" && usesWebcam(game) ? tablePicture(game) : h(".sand", hourglass(0, false));
}

function race(game) {
  const { challenge } = game;
  const attempts = challenge.attempts.map((id) => placementOf(game, id)).filter(Boolean);
  const pause = challenge.paused
    ? button(t("challenge.resume"), () => act("resume_hourglass"), { icon: "play" })
    : sandLeft(challenge) > 0 &&
      button(t("challenge.pause"), () => act("pause_hourglass"), { look: "ghost small", icon: "pause" });
  return h(
    ".race",
    h(".card-side", challengeCard(challenge), cardButton(game)),
    h(".stack.centred", sand(game), pause, usesLaptop(game) && keyButtons(game)),
    h(
      ".watch-side",
      usesLaptop(game) ? boothMirror(game) : usesWebcam(game) && attempts.length < 2 && tablePicture(game),
      h(
        "section.feed",
        { "aria-label": t("challenge.attempts") },
        unassigned(game, ["no_seat", "sand_ran_out", "not_saved", "doubtful", "in_time"]),
        h(
          "ol",
          attempts.map((attempt) => attemptRow(game, attempt)),
        ),
        attempts.length === 0 &&
          h(".empty", h("p", t(game.webcam ? "challenge.bring_webcam" : "challenge.bring_photo"))),
      ),
      button(t("table.add_object"), () => addForAnyone(game), { look: "ghost small", icon: "plus" }),
    ),
  );
}

function attemptRow(game, attempt) {
  const isForTheTable = needsTheTable(attempt);
  const reveal = (element) => element.scrollIntoView({ block: "nearest" });
  const reason = attempt.danger ?? attempt.judgement?.traits.find(({ verdict }) => verdict !== "yes")?.reason;
  return h(
    "li",
    { key: attempt.id },
    feedItem(game, attempt, () => openCorrection(attempt)),
    !attempt.awaiting &&
      (reason || isForTheTable) &&
      h(
        ".decide",
        { created: reveal },
        h("p", reason ?? attempt.note),
        isForTheTable && [bothPictures(attempt), votes(game, attempt), rulingButtons(attempt)],
      ),
  );
}

function cardButton(game) {
  const { cards, challenge } = game;
  if (cards !== "paper") return null;
  const type = () => typeChallengeCard(challenge);
  if (challenge.card) return button(t("correction.wrong_card"), type, { look: "ghost small", icon: "pencil" });
  const photograph = (photo) => sendPicture(game, { challenge_card: true, photo });
  return h(
    ".row.centred",
    challenge.stage === "running" && usesWebcam(game) && h("h2", t("challenge.show_it")),
    button(t("challenge.type_card"), type, { icon: "pencil" }),
    !usesWebcam(game) && photoButton(t("count.photo_card"), photograph),
  );
}

function winnerRow(game) {
  const award = (player) => act("award_challenge", { player });
  const others = [
    button(t("challenge.nobody"), () => award(null), { look: "ghost" }),
    button(t("table.end"), () => endGame(game), { look: "ghost", icon: "flag" }),
  ];
  return h(
    ".winner-row.panel",
    h("h2", t("challenge.tap_winner")),
    playerButtons(t("challenge.tap_winner"), game.players, ({ name }) => award(name), { others }),
  );
}

async function endGame(game) {
  const question = { title: t("challenge.end_title"), text: t("challenge.end_text"), yes: t("challenge.end_yes") };
  if (await confirm({ ...question, danger: true })) act("end_game", { occasion: occasionOf(game) });
}
