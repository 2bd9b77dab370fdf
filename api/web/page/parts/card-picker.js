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

/** Resolves to one of the deck's cards, which has an `id`, to a typed `{text, tier}`, or to `undefined`. `beside` stays in sight. */
export function pickCard({ title = t("card.which"), beside = null, ...options } = {}) {
  const chooser = cardChooser({ autofocus: true, ...options });
  return dialog({ title, view: (close) => [beside && h(".row.centred.beside", beside), chooser(close)] });
}

/**
 * Gives a view, `(onpick) => …`. `from` is where the deck's cards are listed, unless `listed` is false; `tiers` are the
 * colours that the card may have, and `tier` the likely one.
 */
export function cardChooser({
  from = `/api/decks/built-in/cards?language=${language()}`,
  listed = true,
  tiers = TIERS,
  tier = null,
  autofocus = false,
}) {
  const state = { cards: [], text: "", tier: tiers.includes(tier) ? tier : null };
  if (listed) attempt(async () => change(state, await get(from)));
  return (onpick) => {
    const words = folded(state.text).split(/[\s+]+/);
    const matches = state.cards.filter(
      (card) => tiers.includes(card.tier) && words.every((word) => hasWord(card, word)),
    );
    matches.sort((one, other) => (other.tier === state.tier) - (one.tier === state.tier));
    const colour = state.tier ?? (state.text.includes("+") && tiers.includes("yellow") ? "yellow" : tiers[0]);
    const colours = tiers.map((value) => ({
      value,
      look: `tier-${value}`,
      label: counted("card.points", POINTS[value]),
    }));
    const typing = {
      required: true,
      autofocus,
      maxlength: MAX_CARD_LENGTH,
      placeholder: t("card.example"),
      autocapitalize: "off",
    };
    const pick = (card) => h("button", { key: card.id, type: "button", onclick: () => onpick(card) }, cardChip(card));
    return [
      formOf(
        () => onpick({ text: state.text.trim(), tier: colour }),
        textField(t(listed ? "card.type_or_pick" : "card.type"), state.text, (text) => change(state, { text }), typing),
        h(
          ".card-worth",
          tiers.length > 1 && choice(t("card.worth"), colours, colour, (tier) => change(state, { tier })),
          button(t("card.use"), null, { look: "primary", icon: "yes" }),
        ),
      ),
      listed && h(".card-list", { role: "group", "aria-label": t("card.from_deck") }, matches.map(pick)),
    ];
  };
}

const hasWord = (card, start) =>
  folded(card.text)
    .split(/[\s+]+/)
    .some((word) => word.startsWith(start));
