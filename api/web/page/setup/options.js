// How the game is played. Everything here has a default.

import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { chooseLanguage, language, LANGUAGES, t } from "../core/text.js";
import { huntRules } from "../game/rules.js";
import { button } from "../parts/button.js";
import { WAY_SKETCHES } from "../parts/drawings.js";
import { choice, textField } from "../parts/fields.js";
import { myBoxButton } from "./box.js";
import { deckField, printButton } from "./deck.js";
import { OUR_HOURGLASS, withBox, withMaterial, withWay } from "./draft.js";

const MAX_ROOMS_LENGTH = 500;
const WAYS = { withBox: ["count", "paper", "photos"], without: ["laptop", "dealt", "paper", "photos"] };

export function wayPanel(draft) {
  const hasBox = draft.material === "box";
  const way = (value) => {
    const key = `setup.way_${value}${hasBox && value === "paper" ? "_box" : ""}`;
    return { value, label: [WAY_SKETCHES[value](), h("b", t(key)), h("small", t(`${key}_hint`))] };
  };
  const answers = [false, true].map((value) => ({ value, label: t(value ? "setup.box_yes" : "setup.box_no") }));
  const materials = ["screen", "printed"].map((value) => ({ value, label: t(`setup.material_${value}`) }));
  return h(
    "section.panel.options-panel",
    h(
      ".material",
      choice(t("setup.box"), answers, hasBox, (has) => change(draft, withBox(has)), { look: "has-box" }),
      hasBox && myBoxButton(),
      draft.material === "printed" && printButton(draft),
    ),
    choice(
      t("setup.how"),
      WAYS[hasBox ? "withBox" : "without"].map(way),
      draft.way,
      (value) => change(draft, withWay(draft, value)),
      { look: "ways" },
    ),
    !hasBox &&
      draft.way === "photos" &&
      choice(t("setup.material"), materials, draft.material, (value) => change(draft, withMaterial(value)), {
        look: "unlabelled",
      }),
    h(
      ".settings",
      languageChoice(),
      draft.way !== "count" && [
        setting(draft, "variant", ["gentle", "standard", "extreme"]),
        setting(draft, "verdicts", ["classic", "instant"]),
      ],
    ),
  );
}

export function modeChoice(draft) {
  const modes = ["race", "hunt"].map((value) => ({ value, label: t(`setup.mode_${value}`) }));
  return choice(t("setup.mode"), modes, draft.mode, (mode) => change(draft, { mode }), { look: "unlabelled modes" });
}

export function huntPanel() {
  return h("section.panel.options-panel", huntRules(), h(".settings", languageChoice()));
}

export function languageChoice() {
  const languages = Object.entries(LANGUAGES).map(([value, label]) => ({ value, label }));
  return choice(t("setup.language"), languages, language(), chooseLanguage, { hint: t("setup.language_hint") });
}

export function moreOptions(draft, decks) {
  const view = (close) => {
    const sands = [20, OUR_HOURGLASS, 60, 90, null].map((value) => ({
      value,
      label: value ? `${value} s` : t("setup.own_hourglass"),
    }));
    const draws = [false, true].map((value) => ({ value, label: t(value ? "setup.draw_auto" : "setup.draw_by_hand") }));
    return [
      draft.mode === "race" && [
        draft.material === "screen" &&
          draft.way !== "laptop" &&
          choice(t("hand.next"), draws, draft.autoDraw, (autoDraw) => change(draft, { autoDraw })),
        setting(draft, "pawns", ["app", "players"]),
        choice(t("setup.hourglass"), sands, draft.hourglass, (hourglass) => change(draft, { hourglass })),
      ],
      textField(t("setup.rooms"), draft.rooms, (rooms) => change(draft, { rooms }), {
        maxlength: MAX_ROOMS_LENGTH,
        placeholder: t("setup.rooms_example"),
      }),
      deckField(draft, decks),
      h(
        ".actions",
        button(t("page.done"), () => close(), { look: "primary" }),
      ),
    ];
  };
  return dialog({ title: t("setup.more"), view });
}

function setting(draft, name, values) {
  const options = values.map((value) => ({ value, label: t(`setup.${name}_${value}`) }));
  return choice(t(`setup.${name}`), options, draft[name], (value) => change(draft, { [name]: value }), {
    hint: t(`setup.${name}_${draft[name]}_hint`),
  });
}
