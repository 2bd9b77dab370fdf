// Sets up the count of a game played with the box and no screen: players are named, and then show their pairs.

import { h } from "../core/dom.js";
import { address } from "../core/router.js";
import { t } from "../core/text.js";
import { button } from "../parts/button.js";
import { WAY_SKETCHES } from "../parts/drawings.js";
import { myBoxButton } from "./box.js";
import { countOf } from "./draft.js";
import { openSetup } from "./form.js";
import { languageChoice } from "./options.js";

export const open = () =>
  openSetup({
    title: "home.count",
    bodyOf: countOf,
    panel: () =>
      h(
        "section.panel.options-panel.count-guide",
        h(
          ".row",
          WAY_SKETCHES.count(),
          h(
            "ol.how-to",
            ["play", "show", "score"].map((step) => h("li", t(`pairs.step_${step}`))),
          ),
        ),
        h(".row", languageChoice(), myBoxButton()),
      ),
    actions: (_, __, deck) => [
      deck,
      button(t("home.review"), address("review"), { look: "ghost", icon: "photos" }),
      button(t("count.begin"), null, { look: "primary big", icon: "next" }),
    ],
  });
