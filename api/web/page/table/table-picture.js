// The live picture, with each player's zone and the objects that were counted.

import { h } from "../core/dom.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { playerOf, standing } from "../game/facts.js";
import { cameraAdvice } from "../lobby/camera.js";
import { boxOf } from "../lobby/zones.js";
import { covering, livePicture } from "../parts/live-picture.js";
import { pawn, playerTag, tinted } from "../parts/pawn.js";
import { verdictMark } from "../parts/verdict.js";
import { openCorrection } from "./correction.js";

export function tablePicture(game) {
  const zone = (polygon, index) => {
    const player = game.players[index];
    return (
      player &&
      polygon.length > 0 &&
      h(".seat-zone", { style: { ...covering(boxOf(polygon)), ...tinted(player) } }, playerTag(player))
    );
  };
  const overlays = [
    status.app.camera.zones.seats.map(zone),
    game.placements.filter(({ area }) => area).map((placement) => outline(game, placement)),
  ];
  return h(".table-picture", h(".picture-room", livePicture(overlays)), cameraAdvice());
}

// Outlines are left out of the tab order, since the feed offers the same action to keyboard users.
function outline(game, placement) {
  const player = playerOf(game, placement.player);
  const verdict = standing(placement);
  const style = { ...covering(placement.area), ...tinted(player) };
  return h(
    "button.outline",
    {
      key: placement.id,
      type: "button",
      tabindex: -1,
      style,
      "aria-label": t("table.object_of", { player: player.name }),
      onclick: () => openCorrection(placement),
    },
    pawn(player),
    verdict && verdictMark(verdict.outcome),
  );
}
