// The objects, newest first. Above them, those that the camera saw and could give to nobody.

import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { adoptStray, dismissStray } from "../game/actions.js";
import { feedItem } from "../game/feed-item.js";
import { pointsQuestion } from "../game/questions.js";
import { iconButton } from "../parts/button.js";
import { applePicture } from "../parts/drawings.js";
import { objectPicture } from "../parts/object.js";
import { playerButtons } from "../parts/pawn.js";
import { openCorrection } from "./correction.js";

export function feed(game) {
  const placements = game.placements.filter(({ counts }) => counts).reverse();
  const isEmpty = placements.length === 0 && game.strays.length === 0;
  return h(
    "section.feed",
    { "aria-label": t("table.feed") },
    strays(game),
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

export function strays(game, reasons = null) {
  const stray = (object) =>
    h(
      ".stray",
      { key: object.id, role: "group", "aria-label": t("table.whose") },
      objectPicture(object),
      h("p", object.text),
      iconButton("no", t("table.nobodys"), () => dismissStray(object.id), { look: "small ghost" }),
      playerButtons(t("table.give_to"), game.players, ({ name }) => adoptStray(object.id, name), { look: "small" }),
    );
  return game.strays
    .filter(({ reason }) => !reasons || reasons.includes(reason))
    .reverse()
    .map(stray);
}
