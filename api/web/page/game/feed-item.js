import { h } from "../core/dom.js";
import { cardChip } from "../parts/card.js";
import { icon } from "../parts/icons.js";
import { objectPicture } from "../parts/object.js";
import { playerTag, tinted } from "../parts/pawn.js";
import { verdictBadge } from "../parts/verdict.js";
import { cardOf, objectName, playerOf, standing } from "./facts.js";

/** An object on one line, with its verdict or, while that is secret, its points. */
export function feedItem(game, placement, onclick) {
  const player = playerOf(game, placement.player);
  const verdict = standing(placement);
  return h(
    "button.feed-item",
    { type: "button", style: tinted(player), onclick },
    objectPicture(placement),
    h(
      "span.about",
      h("span.who", playerTag(player), placement.challenge && icon("bolt"), h("small", objectName(placement))),
      cardChip(cardOf(placement)),
    ),
    verdict
      ? verdictBadge(verdict.outcome, verdict.label)
      : h("span.gain", `+${placement.tier ? placement.points : "?"}`),
  );
}
