// Show and count: each player holds up their cards and objects, and the referee keeps the score.

import { h } from "../core/dom.js";
import { laptopCamera } from "../core/own-camera.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { moveCount, passTurn } from "../game/actions.js";
import { placementOf, playerOf, standing } from "../game/facts.js";
import { halfOf } from "../game/halves.js";
import { cardAndObject, findings, rulingButtons, stampOf, whatIsIt } from "../game/hearing.js";
import { pointsQuestion } from "../game/questions.js";
import { invitation, invitePhones } from "../lobby/phones.js";
import { button } from "../parts/button.js";
import { WAY_SKETCHES } from "../parts/drawings.js";
import { objectPicture } from "../parts/object.js";
import { pawn, playerTag, tinted } from "../parts/pawn.js";
import { verdictMark } from "../parts/verdict.js";
import { wholeMirror } from "../show/mirror.js";
import { openCorrection } from "../table/correction.js";
import { disagreeButton } from "../table/disagree.js";
import { pairCamera } from "./pair-camera.js";

export function pairs(game) {
  const player = playerOf(game, game.count.turn);
  const placement = placementOf(game, game.count.beat?.id);
  return [
    h(
      ".scores",
      { role: "group", "aria-label": t("pairs.whose_turn") },
      game.players.map((it) => score(game, it)),
    ),
    h(".pairs", camera(game, player), placement ? verdict(game, placement) : guide()),
    h(
      ".show-bar",
      h(
        ".strip",
        game.placements.toReversed().map((it) => thumbnail(game, it)),
      ),
      controls(game),
    ),
  ];
}

function score({ count }, player) {
  const { name } = player;
  const points = count.squares[name];
  return h(
    "button.on-stage",
    {
      key: name,
      type: "button",
      style: tinted(player),
      "aria-pressed": name === count.turn,
      onclick: () => passTurn(name),
    },
    playerTag(player),
    h("b.score", { key: points }, points),
  );
}

// If the laptop has no camera, it shows the QR code for phones instead.
function camera(game, player) {
  const { isLooking, problem } = pairCamera;
  const words = problem ?? t("pairs.your_turn", { player: player.name });
  return h(
    ".pair-camera",
    { style: tinted(player), "aria-busy": isLooking },
    laptopCamera.trouble === "missing" && status.app.phones.on
      ? h(".panel.stack.centred.invitation", invitation())
      : wholeMirror(),
    laptopCamera.isLive &&
      h(".pair-caption", { role: "status" }, pawn(player), (!problem && halfOf(game, player.name)) || h("p", words)),
  );
}

const guide = () =>
  h(
    "section.panel.stack.centred.pair-guide",
    WAY_SKETCHES.count(),
    h("h2", t("pairs.guide")),
    h("p", t("pairs.guide_text")),
  );

function verdict(game, placement) {
  const player = playerOf(game, placement.player);
  return h(
    "section.panel.stack.pair-verdict",
    { key: placement.id, style: tinted(player), "aria-label": t("table.object_of", { player: player.name }) },
    h(
      ".pair-shown",
      cardAndObject(placement),
      h(".stack", playerTag(player), h("div", { "aria-live": "polite" }, stampOf(placement))),
    ),
    findings(game, placement, { stamped: false }),
    h(
      ".stack.table-word",
      !placement.tier && pointsQuestion(placement),
      whatIsIt(placement),
      standing(placement)?.outcome === "unsure" && placement.stands && h("p.hint", t("pairs.doubt_counts")),
      h(".row", rulingButtons(placement, { look: "small" }), disagreeButton(placement, openCorrection)),
    ),
  );
}

function thumbnail(game, placement) {
  const attributes = {
    key: placement.id,
    type: "button",
    style: tinted(playerOf(game, placement.player)),
    "aria-current": placement.id === game.count.beat?.id,
    "aria-label": `${placement.player} · ${placement.card?.text ?? t("card.unread")}`,
    onclick: () => moveCount("examine", placement.id),
  };
  return h("button", attributes, objectPicture(placement), verdictMark(standing(placement)?.outcome ?? "waiting"));
}

function controls(game) {
  const next = nextPlayer(game);
  return h(
    ".actions",
    button(t("pairs.phones"), invitePhones, { look: laptopCamera.trouble ? "" : "ghost", icon: "phone" }),
    button(t("pairs.all_shown"), () => moveCount("next"), { look: next ? "ghost" : "primary big", icon: "flag" }),
    next &&
      button(t("pairs.next", { player: next.name }), () => passTurn(next.name), { look: "primary big", icon: "next" }),
  );
}

const nextPlayer = ({ players, count }) => players[players.findIndex(({ name }) => name === count.turn) + 1];
