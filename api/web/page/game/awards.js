// The awards at the end of a game. The server works them out from the game's record, so that everybody gets one.

import { h } from "../core/dom.js";
import { counted, t } from "../core/text.js";
import { icon } from "../parts/icons.js";
import { objectPicture } from "../parts/object.js";
import { playerTag, tinted } from "../parts/pawn.js";
import { objectName, placementOf, playerOf } from "./facts.js";

/** `concerns(name)` says whose awards to show. */
export function awardList(game, concerns = () => true) {
  const item = ({ kind, player: name, placement: id, figure }) => {
    const [player, placement] = [playerOf(game, name), placementOf(game, id)];
    const about = placement && [objectName(placement), placement.card?.text].filter(Boolean).join(" · ");
    return h(
      "li.panel",
      { style: tinted(player) },
      placement?.picture ? objectPicture(placement) : h("span.object-picture", icon("trophy")),
      h(
        "div",
        h("h3", t(`award.${kind}`)),
        game.players.length > 1 && playerTag(player),
        h("small", figure === null ? about : counted(`award.${kind}`, figure)),
      ),
    );
  };
  const awards = game.awards.filter(({ player }) => concerns(player));
  return h("ul.awards", { "aria-label": t("award.all"), class: awards.length > 4 && "many" }, awards.map(item));
}
