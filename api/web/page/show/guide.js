// Before the start: the mirror, where to put the laptop, and everybody's key.

import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { button } from "../parts/button.js";
import { WAY_SKETCHES } from "../parts/drawings.js";
import { playerTag, tinted } from "../parts/pawn.js";
import { keyCap, keysOf } from "./keys.js";
import { chooseOwnCamera, mirror } from "./mirror.js";

export function mirrorPanel(game) {
  const keys = keysOf(game.players);
  const step = (name, ...content) => h("li", h("h2", t(`show.guide_${name}`)), content);
  const key = (player) =>
    h("li", { key: player.name, style: tinted(player) }, keyCap(keys.get(player.name)), playerTag(player));
  return h(
    ".camera-panel.mirror-panel",
    h(
      ".preview",
      mirror(h("p.in-line", t("show.aim"))),
      h(".row", button(t("show.other_camera"), chooseOwnCamera, { look: "small", icon: "webcam" })),
    ),
    h(
      "ol.panel.guide",
      h("li", WAY_SKETCHES.laptop(), h("h2", t("show.guide_place")), h("p", t("show.guide_place_text"))),
      step("hold", h("p", t("show.guide_hold_text"))),
      step("keys", h("ul.keys", game.players.map(key))),
    ),
  );
}
