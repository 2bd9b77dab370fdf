import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { iconButton } from "./button.js";

/** A labelled line of text. `ontext` is given each new value; `attributes` go to the input. */
export function textField(label, value, ontext, attributes = {}) {
  const oninput = ({ target }) => ontext(target.value);
  return h(
    "label.field",
    h("span", label),
    h("input", { type: "text", autocomplete: "off", value, oninput, ...attributes }),
  );
}

/** A group of radio buttons. An option is `{value, label}`; the label may be a drawing. */
export function choice(legend, options, chosen, onchoose, { look, hint } = {}) {
  const option = ({ value, label, look }) =>
    h(
      "label",
      { key: String(value), class: [look, value === chosen && "chosen"] },
      h("input.unseen", { type: "radio", name: legend, checked: value === chosen, onchange: () => onchoose(value) }),
      label,
    );
  return h(
    "fieldset.choice",
    { class: look },
    h("legend", legend),
    h(".options", options.map(option)),
    hint && h("p.hint", hint),
  );
}

export function stepper(label, value, onvalue, { min = 0, max = 99 } = {}) {
  const step = (by) => value + by >= min && value + by <= max && onvalue(value + by);
  const onchange = ({ target }) =>
    target.value && target.validity.valid ? onvalue(target.valueAsNumber) : (target.value = value);
  return h(
    ".stepper",
    { role: "group", "aria-label": label },
    iconButton("minus", t("page.less"), () => step(-1), { "aria-disabled": value <= min }),
    h("input", { type: "number", inputmode: "numeric", min, max, value: String(value), "aria-label": label, onchange }),
    iconButton("plus", t("page.more"), () => step(1), { "aria-disabled": value >= max }),
  );
}

/** A form that calls `submit` instead of loading a page. */
export function formOf(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { onsubmit }, children);
}
