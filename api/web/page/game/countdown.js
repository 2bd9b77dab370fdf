import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { countdownLeft } from "./clock.js";
import { safetyWarning } from "./safety.js";

export function countdown(game) {
  const second = Math.ceil(countdownLeft(game));
  const tier = ["green", "green", "yellow"][second] ?? "red";
  return h(
    "main.takeover.countdown",
    { class: `tier-${tier}` },
    h("p", t(game.auto_draw ? "countdown.auto" : `countdown.${game.cards}`)),
    h("h1", { "aria-live": "assertive" }, h("span.shout", { key: second }, second || t("countdown.go"))),
    safetyWarning(game),
  );
}
