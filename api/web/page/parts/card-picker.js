// Typing a card, or picking it from the deck.

import { attempt, get } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { counted, folded, language, t } from "../core/text.js";
import { button } from "./button.js";
import { cardChip, POINTS, TIERS } from "./card.js";
import { choice, formOf, textField } from "./fields.js";

const MAX_CARD_LENGTH = 120;

/**
 * Resolves to one of the deck's cards, which has an `id`, to a typed `{text, tier}`, or to `undefined`.
 * `from` is where the cards are listed; `tiers` are the colours that the card may have.
 */
export function pickCard({ from = `/api/decks/built-in/cards?language=${language()}`, tiers = TIERS, tier = null, title = t("card.which") } = {}) {
  const state = { cards: [], text: "", tier: tiers.length === 1 ? tiers[0] : tier };
  attempt(async () => change(state, await get(from)));
  const view = (close) => {
    const words = folded(state.text).split(/[\s+]+/);
    const matches = state.cards.filter((card) => tiers.includes(card.tier) && words.every((word) => hasWord(card, word)));
    const colour = state.tier ?? (state.text.includes("+") && tiers.includes("yellow") ? "yellow" : tiers[0]);
    const colours = tiers.map((value) => ({ value, look: `tier-${value}`, label: counted("card.points", POINTS[value]) }));
    const typing = { required: true, autofocus: true, maxlength: MAX_CARD_LENGTH, placeholder: t("card.example"), autocapitalize: "off" };
    return [
      formOf(
        () => close({ text: state.text.trim(), tier: colour }),
        textField(t("card.type"), state.text, (text) => change(state, { text }), typing),
        h(
          ".card-worth",
          tiers.length > 1 && choice(t("card.worth"), colours, colour, (tier) => change(state, { tier })),
          button(t("card.use"), null, { look: "primary", icon: "yes" }),
        ),
      ),
      matches.length > 0 && h("h3", t("card.from_deck")),
      h(".card-list", matches.map((card) => h("button", { key: card.id, type: "button", onclick: () => close(card) }, cardChip(card)))),
    ];
  };
  return dialog({ title, view });
}

const hasWord = (card, start) => folded(card.text).split(/[\s+]+/).some((word) => word.startsWith(start));
