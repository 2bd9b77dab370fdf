// What the referee asks about one object: its card's points, or its name.

import { h } from "../core/dom.js";
import { status } from "../core/status.js";
import { counted, t } from "../core/text.js";
import { button } from "../parts/button.js";
import { POINTS } from "../parts/card.js";
import { act } from "./actions.js";

/** Asks for a card's points, which the referee never guesses. */
export function pointsQuestion({ id, card, tier: chosen }) {
  const answer = (tier) =>
    button(counted("card.points", POINTS[tier]), () => act("name_card", { placement: id, tier }), {
      key: tier,
      look: `small worth tier-${tier}`,
      icon: tier === chosen && "yes",
      "aria-pressed": tier === chosen,
    });
  const title = card ? t("question.points_of", { card: card.text }) : t("question.points");
  return question(title, status.game.tiers.map(answer));
}

/** The names to offer when the verdict is unsure because the object's name is, and the players have not ruled. */
export function suggestedNames({ judgement, awaiting, ruling, contested }) {
  const isOpen = !awaiting && (ruling === null || contested) && status.game.phase !== "closed";
  return (isOpen && judgement?.suggested_names) || [];
}

/** `onother` is called when the player wants to give a name that is not offered. */
export function nameQuestion(placement, onother) {
  const names = suggestedNames(placement);
  const answer = (name) =>
    button(name, () => act("plead", { placement: placement.id, claimed_name: name }), {
      key: name,
      look: "small primary",
    });
  const other = button(t("question.other_name"), onother, { look: "small ghost" });
  return names.length > 0 && question(t("question.name"), [names.map(answer), other]);
}

function question(title, answers) {
  return h(".question", { role: "group", "aria-label": title }, h("h3", title), h(".row", answers));
}
