// "My box": lists the paper cards that were read or typed in games, and lets the user remove them.

import { attempt, get, remove } from "../core/api.js";
import { confirm, dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { counted, t } from "../core/text.js";
import { button } from "../parts/button.js";
import { cardChip } from "../parts/card.js";
import { waiting } from "../parts/frame.js";
import { icon } from "../parts/icons.js";

const PATH = "/api/decks/my-box";

export const myBoxButton = () => button(t("box.title"), openMyBox, { look: "small", icon: "box" });

function openMyBox() {
  const state = { box: null };
  const ask = (request) => attempt(async () => change(state, await request()));
  const card = (card) => {
    const { text, tier } = card;
    const onclick = () => ask(() => remove(`${PATH}?${new URLSearchParams({ text, tier })}`));
    const label = t("box.forget", { card: text });
    const attributes = { key: tier + text, type: "button", onclick, "aria-label": label, title: label };
    return h("button", attributes, cardChip(card), icon("no"));
  };
  const empty = async () => {
    if (await confirm({ title: t("box.empty_title"), yes: t("box.empty"), danger: true })) ask(() => remove(PATH));
  };
  const view = (close) =>
    state.box
      ? [
          h("p", t("box.about")),
          h("h3", { role: "status" }, counted("deck.count", state.box.length)),
          state.box.length > 0 && h(".my-box", state.box.map(card)),
          h(
            ".actions",
            state.box.length > 0 && button(t("box.empty"), empty, { look: "ghost", icon: "bin" }),
            button(t("page.done"), () => close(), { look: "primary" }),
          ),
        ]
      : waiting(t("page.loading"));
  ask(() => get(PATH));
  return dialog({ title: t("box.title"), view });
}
