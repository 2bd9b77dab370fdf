// Naming the cards of the followed game.

import { attempt, get } from "../core/api.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { likelyCards, pickCard } from "../parts/card-picker.js";
import { objectPicture } from "../parts/object.js";
import { act, cardField, gamePath } from "./actions.js";

/** The options of a card picker. An object brought to a challenge keeps that challenge's colour. */
export function choicesFor({ challenge, tier, card }) {
  return {
    from: gamePath("cards"),
    tier,
    known: card ? null : tier, // the colour of a wrong card says nothing of the right one
    tiers: challenge ? [tier] : status.game.tiers,
    listed: !usesTheBox(status.game),
  };
}

/** Whether the game is played with the published game's box, whose cards differ from our deck's. */
const usesTheBox = (game) =>
  game.cards === "paper" && game.pawns === "players" && game.house.hourglass_seconds === null && !game.deck;

const offers = new Map();

/** The likeliest unplayed cards of the user's box for the object named by `query`. Fetched once per `picture`. */
export function unplayedCards(game, query, picture) {
  const key = `${game.id} ${query} ${picture}`;
  if (!offers.has(key)) {
    offers.set(key, []);
    attempt(async () => offers.set(key, (await get(`${gamePath("likely-cards")}?${query}`)).cards));
  }
  return offers.get(key).filter(({ text }) => game.placements.every(({ card }) => card?.text !== text));
}

const nameCard = (placement, card) => act("name_card", { placement: placement.id, card: cardField(card) });

/** Suggested cards for an object whose card is unread. One tap sets both the card and its points. */
export function offeredCards(game, placement) {
  const cards = unplayedCards(game, new URLSearchParams({ placement: placement.id }), placement.picture);
  return likelyCards(cards, (card) => nameCard(placement, card));
}

export async function typeCard(placement) {
  const card = await pickCard({ ...choicesFor(placement), beside: objectPicture(placement) });
  if (card) await nameCard(placement, card);
}

export async function typeChallengeCard({ line, tier }) {
  const card = await pickCard({ ...choicesFor({ challenge: line, tier }), title: t("challenge.which_card") });
  if (card) await act("name_challenge_card", { card: cardField(card), line });
}
