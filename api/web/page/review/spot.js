// One object beside its card, and the controls to correct it.

import { post } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { status } from "../core/status.js";
import { counted, t } from "../core/text.js";
import { button, iconButton } from "../parts/button.js";
import { pickCard } from "../parts/card-picker.js";
import { cardFace, POINTS, TIERS } from "../parts/card.js";
import { formOf, textField } from "../parts/fields.js";
import { playerTag } from "../parts/pawn.js";
import { fix, lacksCard, lacksPoints, playerNamed, review, send } from "./draft.js";
import { cutOut, frameObject } from "./framing.js";
import { playerButtons } from "./players.js";

export const stateOf = (spot) =>
  !spot.counts && !spot.notes.length
    ? "out"
    : spot.notes.length || lacksCard(spot) || lacksPoints(spot)
      ? "doubt"
      : "fine";

export const nameOf = (spot) =>
  spot.claimed_name ?? spot.name ?? t(spot.box ? "review.your_object" : "review.no_object");

export function spotTile(photo, spot, game) {
  const state = stateOf(spot);
  const chooseCard = async () => {
    const card = await askCard(photo, spot.frame, spot.card ? null : spot.tier);
    if (card) fix(photo, spot, { card });
  };
  const cardLabel = spot.card ? t("review.change_card", { card: spot.card.text }) : t("review.give_card");
  return h(
    "li.review-spot",
    {
      key: spot.number,
      id: `spot-${photo.id}-${spot.number}`,
      class: `is-${state}`,
      tabindex: -1,
      "aria-label": `${spot.number} ${nameOf(spot)}`,
    },
    h(
      "header",
      h("b.review-number", spot.number),
      h("h3", nameOf(spot)),
      iconButton("pencil", t("review.correct"), () => correct(photo, spot, game), { look: "small ghost" }),
      state !== "out" &&
        iconButton("bin", t("review.leave_out"), () => fix(photo, spot, { counts: false }), { look: "small ghost" }),
    ),
    h(
      ".review-pair",
      cutOut(photo, spot.frame, nameOf(spot)),
      h(
        "button.review-card",
        {
          type: "button",
          onclick: chooseCard,
          "aria-label": spot.card ? cardLabel : t("card.which"),
          title: cardLabel,
        },
        cardFace({ ...spot.card, tier: spot.tier }),
      ),
    ),
    spot.player && spot.player !== photo.player && playerTag(playerNamed(spot.player, game)),
    state === "out" ? h("p.hint", t("review.left_out")) : spot.notes.map((note) => h("p.review-note", note)),
    spot.counts && spot.ruling !== null && h("p.hint", t(spot.ruling ? "review.accepted" : "review.refused")),
    nextStep(photo, spot, chooseCard),
  );
}

function nextStep(photo, spot, chooseCard) {
  const offer = (key, icon, action) => button(t(`review.${key}`), action, { look: "small", icon });
  const vouch = () => fix(photo, spot, { counts: true });
  if (!spot.box) return offer("show_object", "frame", () => reframe(photo, spot));
  if (!spot.counts) return offer("count_it", "plus", vouch);
  if (!spot.card) return offer("give_card", "card", chooseCard);
  if (spot.asks_points)
    return [h("p.review-note", t("review.which_points")), pointButtons((tier) => givePoints(photo, spot, tier))];
  return spot.notes.length > 0 && offer("all_well", "yes", vouch);
}

export const givePoints = (photo, spot, tier) => fix(photo, spot, { card: { text: spot.card.text, tier } });

export function pointButtons(onchoose) {
  const one = (tier) =>
    button(counted("card.points", POINTS[tier]), () => onchoose(tier), { look: `small tier-${tier}` });
  return h(".row.centred.review-points", { role: "group", "aria-label": t("review.which_points") }, TIERS.map(one));
}

export async function addMissed(photo) {
  const area = await frameObject(photo);
  if (!area) return;
  const card = await askCard(
    photo,
    area.map((share, index) => share * photo.size[index % 2]),
  );
  send(post, `/photos/${photo.id}/spots`, { area, card });
}

export async function askCard(photo, frame, tier = null) {
  const { deck, language } = review.draft;
  const card = await pickCard({
    from: `/api/decks/${deck ?? "built-in"}/cards?language=${language}`,
    tier,
    beside: cutOut(photo, frame),
  });
  return card && { id: card.id, text: card.text, tier: card.tier };
}

async function reframe(photo, spot) {
  const area = await frameObject(photo, spot.box ?? spot.frame);
  if (area) fix(photo, spot, { area, ...(stateOf(spot) === "out" && { counts: true }) });
}

function correct(photo, spot, game) {
  const state = { name: spot.claimed_name ?? "" };
  const typing = { maxlength: status.app.limits.name, placeholder: spot.name, autocapitalize: "off" };
  const view = (close) => {
    const say = (said) => (close(), fix(photo, spot, { name: state.name, ...said }));
    return formOf(
      () => say({}),
      h(".row.centred.beside", cutOut(photo, spot.frame, nameOf(spot))),
      spot.box && textField(t("review.real_name"), state.name, (name) => change(state, { name }), typing),
      h("h3", t("review.whose_object")),
      playerButtons(t("review.whose_object"), game, spot.player, (player) => say({ player })),
      h(
        ".actions",
        spot.box && button(t("review.reframe"), () => (close(), reframe(photo, spot)), { icon: "frame" }),
        !spot.box && !spot.counts && button(t("review.count_unseen"), () => say({ counts: true }), { icon: "plus" }),
        button(t("page.done"), null, { look: "primary", icon: "yes" }),
      ),
    );
  };
  return dialog({ title: `${spot.number} · ${nameOf(spot)}`, view });
}
