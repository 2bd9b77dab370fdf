// The dialog in which players say what the object really is. Only the fields that they change are remembered.

import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { t } from "../core/text.js";
import { button } from "../parts/button.js";
import { paintDrop, PAINTS } from "../parts/card.js";
import { choice, formOf, textField } from "../parts/fields.js";

export const MAX_NAME_LENGTH = 60;

export function askLesson(hearing) {
  const { object, properties } = hearing.answer;
  const lesson = { name: "", colour: null, properties: {} };
  const state = { isSending: false };
  const names = [hearing.name.trim(), ...object.likely_names.map(({ name }) => name)];
  const others = [...new Set(names)].filter((name) => name && name !== object.name);

  const view = (close) => {
    const says = lesson.name.trim() || lesson.colour || Object.keys(lesson.properties).length > 0;
    const send = async () => {
      change(state, { isSending: true });
      const learned = await hearing.teach(lesson);
      change(state, { isSending: false });
      if (learned) close();
    };
    const colours = Object.keys(PAINTS).map((value) => ({ value, label: [paintDrop(value), t(`paint.${value}`)] }));
    const answers = [true, false].map((value) => ({ value, label: t(value ? "outcome.yes" : "outcome.no") }));
    const typing = { maxlength: MAX_NAME_LENGTH, placeholder: object.name, autofocus: true, autocapitalize: "off" };
    return formOf(
      send,
      h("p.hint", t("desk.lesson_hint")),
      textField(t("desk.lesson_name"), lesson.name, (name) => change(lesson, { name }), typing),
      others.length > 0 &&
        h(
          ".row",
          others.map((name) => button(name, () => change(lesson, { name }), { look: "small ghost" })),
        ),
      choice(t("desk.lesson_colour"), colours, lesson.colour, (colour) => change(lesson, { colour }), {
        look: "desk-paints",
      }),
      properties.map((trait) =>
        choice(t("desk.lesson_holds", { trait }), answers, lesson.properties[trait], (holds) =>
          change(lesson.properties, { [trait]: holds }),
        ),
      ),
      h(
        ".actions.desk-send",
        button(t("desk.remember"), null, { look: "primary", icon: "bulb", disabled: !says || state.isSending }),
      ),
    );
  };
  return dialog({ title: t("desk.lesson"), view });
}
