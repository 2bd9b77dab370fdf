// One object beside its card, and the ways to put it right.

import { post } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { button, iconButton } from "../parts/button.js";
import { pickCard } from "../parts/card-picker.js";
import { cardFace } from "../parts/card.js";
import { playerTag } from "../parts/pawn.js";
import { fix, lacksCard, playerNamed, review, send } from "./draft.js";
import { cutOut, frameObject } from "./framing.js";
import { playerButtons } from "./players.js";

export const stateOf = (spot) => (!spot.counts && !spot.notes.length ? "out" : spot.notes.length || lacksCard(spot) ? "doubt" : "fine");

const nameOf = (spot) => spot.name ?? t(spot.box ? "review.your_object" : "review.no_object");

export function spotTile(photo, spot, game) {
  const state = stateOf(spot);
  const chooseCard = async () => {
    const card = await askCard(photo, spot.frame, spot.tier);
    if (card) fix(photo, spot, { card });
  };
  const cardLabel = spot.card ? t("review.change_card", { card: spot.card.text }) : t("review.give_card");
  const offer = !spot.box
    ? button(t("review.show_object"), () => reframe(photo, spot), { look: "small", icon: "frame" })
    : !spot.counts
      ? button(t("review.count_it"), () => fix(photo, spot, { counts: true }), { look: "small", icon: "plus" })
      : !spot.card && button(t("review.give_card"), chooseCard, { look: "small", icon: "card" });
  return h(
    "li.review-spot",
    { key: spot.number, id: `spot-${photo.id}-${spot.number}`, class: `is-${state}`, tabindex: -1, "aria-label": `${spot.number} ${nameOf(spot)}` },
    h(
      "header",
      h("b.review-number", spot.number),
      h("h3", nameOf(spot)),
      iconButton("pencil", t("review.correct"), () => correct(photo, spot, game), { look: "small ghost" }),
      state !== "out" && iconButton("bin", t("review.leave_out"), () => fix(photo, spot, { counts: false }), { look: "small ghost" }),
    ),
    h(
      ".review-pair",
      cutOut(photo, spot.frame, nameOf(spot)),
      h("button.review-card", { type: "button", onclick: chooseCard, "aria-label": spot.card ? cardLabel : t("card.which"), title: cardLabel }, cardFace(spot.card ?? { tier: spot.tier })),
    ),
    spot.player && spot.player !== photo.player && playerTag(playerNamed(spot.player, game)),
    state === "out" ? h("p.hint", t("review.left_out")) : spot.notes.map((note) => h("p.review-note", note)),
    offer,
  );
}

export async function addMissed(photo) {
  const area = await frameObject(photo);
  if (!area) return;
  const card = await askCard(photo, area.map((share, index) => share * photo.size[index % 2]));
  send(post, `/photos/${photo.id}/spots`, { area, card });
}

async function askCard(photo, frame, tier = null) {
  const { deck, language } = review.draft;
  const card = await pickCard({ from: `/api/decks/${deck ?? "built-in"}/cards?language=${language}`, tier, beside: cutOut(photo, frame) });
  return card && { id: card.id, text: card.text, tier: card.tier };
}

async function reframe(photo, spot) {
  const area = await frameObject(photo, spot.box ?? spot.frame);
  if (area) fix(photo, spot, { area, ...(stateOf(spot) === "out" && { counts: true }) });
}

function correct(photo, spot, game) {
  const view = (close) => {
    const then = (action) => (value) => (close(), action(value));
    return [
      h(".row.centred.beside", cutOut(photo, spot.frame, nameOf(spot))),
      h("h3", t("review.whose_object")),
      playerButtons(t("review.whose_object"), game, spot.player, then((player) => fix(photo, spot, { player }))),
      h("p.hint", t("review.name_later")),
      h(
        ".actions",
        button(t("review.reframe"), then(() => reframe(photo, spot)), { icon: "frame" }),
        spot.counts && spot.card && spot.notes.length > 0 && button(t("review.all_well"), then(() => fix(photo, spot, { counts: true })), { icon: "yes" }),
      ),
    ];
  };
  return dialog({ title: `${spot.number} · ${nameOf(spot)}`, view });
}
