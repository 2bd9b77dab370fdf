// The list of objects, newest first. Above them are those that the camera saw but could not assign to a player.

import { confirm } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { assignObject, dismissObject, dismissObjects } from "../game/actions.js";
import { feedItem } from "../game/feed-item.js";
import { pointsQuestion } from "../game/questions.js";
import { button, iconButton } from "../parts/button.js";
import { applePicture } from "../parts/drawings.js";
import { objectPicture } from "../parts/object.js";
import { playerButtons } from "../parts/pawn.js";
import { openCorrection } from "./correction.js";

const FLOOD = 5; // with this many unassigned objects, they may be false detections, so "dismiss all" is offered

export function feed(game) {
  const placements = game.placements.filter(({ counts }) => counts).reverse();
  const isEmpty = placements.length === 0 && game.unassigned.length === 0;
  return h(
    "section.feed",
    { "aria-label": t("table.feed") },
    unassigned(game),
    h(
      "ol",
      placements.map((placement) =>
        h(
          "li",
          { key: placement.id },
          feedItem(game, placement, () => openCorrection(placement)),
          placement.card && !placement.tier && h(".asked", pointsQuestion(placement)),
        ),
      ),
    ),
    isEmpty
      ? h(".empty", applePicture(), h("p", t("table.feed_empty")))
      : h("p.hint", t(game.verdicts === "classic" ? "table.feed_classic" : "table.feed_hint")),
  );
}

export function unassigned(game, reasons = null) {
  const thing = (object) =>
    h(
      ".unassigned",
      { key: object.id, role: "group", "aria-label": t("table.whose") },
      objectPicture(object),
      h("p", object.text),
      iconButton("no", t("table.nobodys"), () => dismissObject(object.id), { look: "small ghost" }),
      playerButtons(t("table.give_to"), game.players, ({ name }) => assignObject(object.id, name), { look: "small" }),
    );
  const asked = game.unassigned.filter(({ reason }) => !reasons || reasons.includes(reason)).reverse();
  const isFlood = !reasons && asked.length >= FLOOD;
  return [isFlood && button(t("table.dismiss_all"), dismissAll, { look: "small", icon: "bin" }), asked.map(thing)];
}

async function dismissAll() {
  const question = { title: t("table.dismiss_all"), text: t("table.dismiss_all_text"), yes: t("table.dismiss_all") };
  if (await confirm({ ...question, danger: true })) dismissObjects();
}
