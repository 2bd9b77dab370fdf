import { t } from "../core/text.js";
import { button } from "../parts/button.js";
import { gameOf } from "./draft.js";
import { openSetup } from "./form.js";
import { huntPanel, modeChoice, wayPanel } from "./options.js";

export const open = () =>
  openSetup({
    title: "home.new_game",
    bodyOf: gameOf,
    mayHunt: true,
    panel: (draft) => (draft.mode === "hunt" ? huntPanel : wayPanel)(draft),
    actions: (draft, more, deck) => [
      modeChoice(draft),
      deck,
      button(t("setup.more"), more, { look: "ghost", icon: "sliders" }),
      button(t("page.next"), null, { look: "primary big", icon: "next" }),
    ],
  });
