// Typing a card, or picking it from the deck.

import { attempt, get } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { counted, folded, language, t } from "../core/text.js";
import { button } from "./button.js";
import { cardChip, POINTS, TIERS } from "./card.js";
import { choice, formOf, textField } from "./fields.js";
import { notice } from "./frame.js";

const MAX_CARD_LENGTH = 120;
const MOST_OFFERED = 4;
const BETWEEN_WORDS = /[\s+,;/&]+/;

/**
 * Resolves to a deck card, which has an `id`, a typed `{text, tier}`, or `undefined`. `beside` is shown above the
 * picker.
 */
export function pickCard({ title = t("card.which"), beside = null, ...options } = {}) {
  const chooser = cardChooser({ autofocus: true, ...options });
  return dialog({ title, view: (close) => [beside && h(".row.centred.beside", beside), chooser(close)] });
}

/** Buttons for the first few of `cards`. */
export function likelyCards(cards, onpick) {
  const offered = cards.slice(0, MOST_OFFERED).map((card) => cardButton(card, onpick));
  return offered.length > 0 && h(".card-list.likely", { role: "group", "aria-label": t("box.likely") }, offered);
}

const cardButton = (card, onpick) =>
  h("button", { key: card.id ?? card.tier + card.text, type: "button", onclick: () => onpick(card) }, cardChip(card));

/**
 * Returns a view, `(onpick) => …`. `from` is the URL that lists the user's box and the deck; the deck is offered only
 * if `listed`. `tiers` are the colours that the card may have. Cards of `tier` are listed first, but only a `known`
 * colour is preselected. A card that is not `scored` needs no colour.
 */
export function cardChooser({
  from = `/api/decks/built-in/cards?language=${language()}`,
  listed = true,
  tiers = TIERS,
  tier = null,
  known = null,
  scored = true,
  autofocus = false,
}) {
  const state = { cards: [], text: "", traits: [], chosen: tiers.includes(known) ? known : null, asking: false };
  const listing = attempt(async () => {
    const { box, cards } = await get(from);
    change(state, { cards: listed ? [...box, ...cards] : box });
  });

  // Only the server knows that "rond bleu" is two traits, and "bleu clair" one.
  async function read() {
    const { text } = state;
    const { traits } = await get(`/api/typed-card?${new URLSearchParams({ text })}`);
    if (text === state.text) change(state, { traits });
    return traits;
  }

  function type(text) {
    change(state, { text });
    read().catch(() => {}); // a failure is harmless: the text is parsed again on submit
  }

  async function use(onpick) {
    const [traits] = await Promise.all([attempt(read), listing]);
    if (!traits) return;
    const worth = state.chosen ?? evidentTier(traits, state.cards, tiers);
    if (!worth && scored && traits.length) change(state, { asking: true });
    else onpick({ text: traits.join(" + ") || state.text.trim(), tier: worth });
  }

  return (onpick) => {
    const words = folded(state.text).split(BETWEEN_WORDS);
    const matches = state.cards.filter(
      (card) => tiers.includes(card.tier) && words.every((word) => hasWord(card, word)),
    );
    const first = state.chosen ?? tier;
    matches.sort((one, other) => (other.tier === first) - (one.tier === first));
    const colour = state.chosen ?? evidentTier(state.traits, state.cards, tiers);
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
    const hasCards = listed || state.cards.length > 0;
    const pick = (card) => cardButton(card, onpick);
    return [
      formOf(
        () => use(onpick),
        textField(t(hasCards ? "card.type_or_pick" : "card.type"), state.text, type, typing),
        state.traits.length > 1 &&
          !state.text.includes("+") &&
          h("p.hint", t("picker.two_traits", { card: state.traits.join(" + ") })),
        state.asking && !colour && notice(t("picker.points_needed"), { problem: true }),
        h(
          ".card-worth",
          scored && tiers.length > 1 && choice(t("card.worth"), colours, colour, (chosen) => change(state, { chosen })),
          button(t("card.use"), null, { look: "primary", icon: "yes" }),
        ),
      ),
      hasCards &&
        h(".card-list", { role: "group", "aria-label": t(listed ? "card.from_deck" : "box.title") }, matches.map(pick)),
    ];
  };
}

/** The card's tier if it is certain: the only one allowed, the matching deck card's, or green for one trait (R2). */
function evidentTier(traits, cards, tiers) {
  if (tiers.length === 1) return tiers[0];
  const key = (words) => words.map(folded).sort().join("+");
  const inDeck = new Set(cards.filter(({ text }) => key(text.split("+")) === key(traits)).map(({ tier }) => tier));
  const [tier] = inDeck.size === 1 ? inDeck : [traits.length === 1 && "green"];
  return tiers.includes(tier) ? tier : null;
}

const hasWord = (card, start) =>
  folded(card.text)
    .split(BETWEEN_WORDS)
    .some((word) => word.startsWith(start));
