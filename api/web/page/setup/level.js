// What makes the game fair for one player: their level, their head start, and whether they read.

import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { t } from "../core/text.js";
import { button } from "../parts/button.js";
import { choice } from "../parts/fields.js";
import { icon } from "../parts/icons.js";
import { choicesOf, keepChoices, nameOf } from "./draft.js";

const LEVELS = ["child", "standard", "expert"];
const HEAD_STARTS = [0, 1, 2, 3, 4];

export function levelButton(draft, player, number) {
  const { level, head_start: start, reads } = choicesOf(draft, player);
  const hasStart = start > 0 && draft.mode === "race";
  const label = t("level.of", { number, level: t(`level.${level}`) });
  return h(
    "button.level-button",
    {
      type: "button",
      class: (level !== "standard" || hasStart || !reads) && "set",
      "aria-label": label,
      title: label,
      onclick: () => chooseLevel(draft, player, number),
    },
    level === "standard" && !hasStart ? t("level.title") : t(`level.${level}`),
    hasStart && h("b", `+${start}`),
    !reads && icon("photos"),
  );
}

function chooseLevel(draft, player, number) {
  const name = nameOf(draft, player);
  const choose = (field) => (value) => {
    change(player, { unnamed: { ...player.unnamed, [field]: value } });
    keepChoices({ ...draft, players: [player] });
  };
  const view = (close) => {
    const { level, head_start: start, reads } = choicesOf(draft, player);
    const levels = LEVELS.map((value) => ({ value, label: t(`level.${value}`) }));
    const starts = HEAD_STARTS.map((value) => ({ value, label: value ? `+${value}` : t("level.no_start") }));
    const reading = [true, false].map((value) => ({ value, label: t(value ? "level.reads" : "level.reads_not") }));
    return [
      choice(t("level.title"), levels, level, choose("level"), { hint: t(`level.${level}_hint`) }),
      draft.mode === "race" &&
        choice(t("level.head_start"), starts, start, choose("head_start"), { hint: t("level.head_start_hint") }),
      choice(t("level.reading"), reading, reads, choose("reads"), { hint: t("level.reading_hint") }),
      h(
        ".actions",
        button(t("page.done"), () => close(), { look: "primary" }),
      ),
    ];
  };
  return dialog({ title: name || t("setup.player", { number }), view });
}
