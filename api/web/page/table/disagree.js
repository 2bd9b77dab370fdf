// The single button for disagreeing with a verdict. It leads to a plea, a lesson or a correction.

import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { plead } from "../game/hearing.js";
import { button } from "../parts/button.js";
import { icon } from "../parts/icons.js";
import { certainty } from "../parts/verdict.js";
import { openLesson } from "./lesson.js";

/** `correct` opens the corrections. Leave it out where they are on the screen already. */
export function disagreeButton(placement, correct = null) {
  const ways = [
    placement.card && ["plea", "speech", () => plead(placement)],
    placement.card && placement.judgement?.object && ["lesson", "bulb", () => openLesson(placement)],
    correct && ["correction", "card", () => correct(placement, { withVerdict: false })],
  ].filter(Boolean);
  const view = (close) => {
    const way = ([name, picture, open]) =>
      h(
        "button.button.way-out",
        { type: "button", onclick: () => (close(), open()) },
        icon(picture),
        h("span", h("b", t(`disagree.${name}`)), h("small", t(`disagree.${name}_hint`))),
      );
    return [ways.map(way), placement.judgement && certainty(placement.judgement)];
  };
  const open = () => (ways.length === 1 ? ways[0][2]() : dialog({ title: t("disagree.what"), view }));
  return ways.length > 0 && button(t("disagree.open"), open, { look: "small", icon: "speech" });
}
