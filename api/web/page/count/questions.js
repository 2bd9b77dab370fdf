// Before the show: the cards that could not be read, their points, and what the camera cannot see.

import { h } from "../core/dom.js";
import { counted, t } from "../core/text.js";
import { correct, sendPicture } from "../game/actions.js";
import { offeredCards, typeCard } from "../game/cards.js";
import { declarationFields } from "../game/declarations.js";
import { placementOf, playerOf, usesWebcam } from "../game/facts.js";
import { pointsQuestion } from "../game/questions.js";
import { showToWebcam } from "../game/showing.js";
import { button, iconButton, photoButton } from "../parts/button.js";
import { covering, livePicture } from "../parts/live-picture.js";
import { objectPicture } from "../parts/object.js";
import { playerTag, tinted } from "../parts/pawn.js";
import { verdictStamp } from "../parts/verdict.js";
import { lineText } from "./ledger.js";

export function unreadCards(game) {
  const unread = game.unread.map((id) => placementOf(game, id));
  if (unread.length === 0) return h(".all-read", { role: "status" }, verdictStamp("yes", t("count.all_read")));
  const marker = ({ id, area }, index) =>
    area && h(".dropped", { key: id, style: covering(area) }, h("b.number", index + 1));
  const isFilmed = usesWebcam(game);
  return [
    h("p.lead", { role: "status" }, counted(isFilmed ? "count.slide_off" : "count.photograph_cards", unread.length)),
    h(
      ".unread",
      { class: isFilmed && "filmed" },
      isFilmed && h(".picture-room", livePicture(unread.map(marker))),
      h(
        "ol",
        unread.map((placement, index) => unreadRow(game, placement, index)),
      ),
    ),
  ];
}

/** `asked` lists the objects in question. An answered one stays on screen, so that a mistake can be corrected. */
export function cardPoints(game, asked) {
  const row = (placement) =>
    h(
      "li.panel",
      { key: placement.id },
      objectPicture(placement),
      h(".stack", playerTag(playerOf(game, placement.player)), pointsQuestion(placement)),
    );
  const placements = game.placements.filter(({ id, counts }) => counts && asked.includes(id));
  return [h("p.lead", t("count.points_needed")), h(".unread", h("ol", placements.map(row)))];
}

export function declarations(game) {
  const panel = (player) =>
    h(
      "section.seat",
      { key: player.name, style: tinted(player), "aria-label": player.name },
      h("header", h("h2", playerTag(player))),
      h(".declared", declarationFields(game, player), h("p.hint", lineText(player, { step: "pawn_on_sum" }))),
    );
  return [
    h("p.lead", t(game.pawns === "players" ? "count.declare_both" : "count.declare_discards")),
    h(".declarations", game.players.map(panel)),
  ];
}

function unreadRow(game, placement, index) {
  const { id } = placement;
  const photograph = (photo) => sendPicture(game, { placement: id, photo, meant_for: "card" });
  return h(
    "li.panel",
    { key: id },
    h("b.number", index + 1),
    objectPicture(placement),
    h(
      ".stack",
      playerTag(playerOf(game, placement.player)),
      offeredCards(game, placement),
      h(
        ".row",
        usesWebcam(game) &&
          button(t("count.show_card"), () => showToWebcam(id, "card"), { look: "small", icon: "webcam" }),
        photoButton(t("count.photo_card"), photograph, { look: "small" }),
        button(t("count.type_card"), () => typeCard(placement), { look: "small", icon: "pencil" }),
      ),
    ),
    iconButton(
      "bin",
      t("correction.remove"),
      () => correct(t("correction.removed"), "remove_object", { placement: id }),
      { look: "small ghost" },
    ),
  );
}
