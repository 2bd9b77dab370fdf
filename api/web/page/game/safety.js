// The safety warning shown before the start when a child is playing.

import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { icon } from "../parts/icons.js";

export function safetyWarning(game) {
  return game.minds_danger && h("p.safety", { role: "note" }, icon("warning"), t("danger.before_start"));
}
