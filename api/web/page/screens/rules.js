import { h } from "../core/dom.js";
import { address, stylesheet } from "../core/router.js";
import { t } from "../core/text.js";
import { rules } from "../game/rules.js";
import { button } from "../parts/button.js";
import { frame } from "../parts/frame.js";

await stylesheet("../game/rules.css", import.meta.url);

export function open() {
  const play = () => button(t("home.setup"), address("setup"), { look: "primary big", icon: "play" });
  return { view: () => frame({ title: t("home.rules") }, rules(), h(".row.centred", play())) };
}
