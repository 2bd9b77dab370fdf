// The review's list of players, and the choice of a photo's owner.

import { post, put } from "../core/api.js";
import { confirm, dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { button } from "../parts/button.js";
import { formOf, textField } from "../parts/fields.js";
import { playerTag, tinted } from "../parts/pawn.js";
import { playerNamed, review, send } from "./draft.js";

/** A button for each player, and one for a new name. `onchoose` is given the name. */
export function playerButtons(label, game, chosen, onchoose) {
  const one = (name) => {
    const player = playerNamed(name, game);
    return h(
      "button.review-player",
      {
        key: name,
        type: "button",
        style: tinted(player),
        "aria-pressed": name === chosen,
        onclick: () => onchoose(name),
      },
      playerTag(player),
    );
  };
  const add = async () => {
    const name = await askName(t("review.new_player"), "", (name) => send(post, "/players", { name }));
    if (name) onchoose(name);
  };
  return h(
    ".row",
    { role: "group", "aria-label": label },
    review.draft.players.map(one),
    button(t("review.new_player"), add, { look: "small", icon: "plus" }),
  );
}

export function managePlayers(game) {
  const rename = (name) =>
    askName(t("review.rename", { player: name }), name, (new_name) => send(put, "/players", { name, new_name }));
  const row = (name) =>
    h(
      "li.row",
      { key: name },
      playerTag(playerNamed(name, game)),
      h(
        ".tools",
        button(null, () => rename(name), {
          look: "round small",
          icon: "pencil",
          "aria-label": t("review.rename", { player: name }),
        }),
        button(null, () => dismiss(name), {
          look: "round small",
          icon: "bin",
          "aria-label": t("review.remove_player", { player: name }),
        }),
      ),
    );
  const add = () => askName(t("review.new_player"), "", (name) => send(post, "/players", { name }));
  const view = (close) => [
    h("ul.stack.review-roll", review.draft.players.map(row)),
    h(
      ".actions",
      button(t("review.new_player"), add, { icon: "plus" }),
      button(t("page.done"), () => close(), { look: "primary" }),
    ),
  ];
  return dialog({ title: t("review.players"), view });
}

async function dismiss(name) {
  const question = { title: t("review.remove_player", { player: name }), text: t("review.remove_player_text") };
  if (await confirm({ ...question, yes: t("review.remove"), danger: true }))
    send(put, "/players", { name, new_name: null });
}

/** Resolves to the name once `save` has accepted it. */
function askName(title, name, save) {
  const state = { name };
  const typing = { required: true, autofocus: true, maxlength: status.app.limits.name };
  const view = (close) =>
    formOf(
      async () => (await save(state.name)) && close(state.name),
      textField(t("review.name"), state.name, (name) => change(state, { name }), typing),
      h(".actions", button(t("page.done"), null, { look: "primary", icon: "yes" })),
    );
  return dialog({ title, view });
}
