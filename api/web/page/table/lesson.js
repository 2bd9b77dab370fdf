// The table tells the referee what an object really is. It is judged anew, and remembered for later games.

import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { t } from "../core/text.js";
import { toast } from "../core/toast.js";
import { teach } from "../game/actions.js";
import { MAX_NAME_LENGTH } from "../game/hearing.js";
import { button } from "../parts/button.js";
import { paintDrop, PAINTS } from "../parts/card.js";
import { choice, formOf, textField } from "../parts/fields.js";

export function openLesson({ id, card, judgement }) {
  const seen = judgement.object;
  const lesson = { name: "", colour: seen.colour, properties: {} };
  const properties = card.traits.filter(({ kind }) => ["property", "free"].includes(kind)).map(({ text }) => text);
  const view = (close) => {
    const news = {
      ...(lesson.name.trim() && { name: lesson.name.trim() }),
      ...(lesson.colour !== seen.colour && { colour: lesson.colour }),
      ...(Object.keys(lesson.properties).length && { properties: lesson.properties }),
    };
    const send = async () => {
      if (!(await teach(id, news))) return;
      close();
      toast(t("lesson.learned"));
    };
    const colours = Object.keys(PAINTS).map((value) => ({ value, label: [paintDrop(value), t(`paint.${value}`)] }));
    const answers = [true, false].map((value) => ({ value, label: t(value ? "outcome.yes" : "outcome.no") }));
    const property = (text) =>
      choice(t("lesson.property", { text }), answers, lesson.properties[text], (answer) =>
        change(lesson.properties, { [text]: answer }),
      );
    return formOf(
      send,
      h("p.hint", t("lesson.why")),
      textField(t("lesson.name"), lesson.name, (name) => change(lesson, { name }), {
        maxlength: MAX_NAME_LENGTH,
        placeholder: seen.name,
        autofocus: true,
      }),
      choice(t("lesson.colour"), colours, lesson.colour, (colour) => change(lesson, { colour }), { look: "paints" }),
      properties.map(property),
      h(
        ".actions",
        button(t("lesson.send"), null, { look: "primary", icon: "bulb", disabled: Object.keys(news).length === 0 }),
      ),
    );
  };
  return dialog({ title: t("lesson.open"), view });
}
