// Naming the cards of the followed game.

import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { pickCard } from "../parts/card-picker.js";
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

/** The cards of the box are not those of our deck. */
const usesTheBox = (game) =>
  game.cards === "paper" && game.pawns === "players" && game.house.hourglass_seconds === null && !game.deck;

export async function typeCard(placement) {
  const card = await pickCard({ ...choicesFor(placement), beside: objectPicture(placement) });
  if (card) await act("name_card", { placement: placement.id, card: cardField(card) });
}

export async function typeChallengeCard({ line, tier }) {
  const card = await pickCard({ ...choicesFor({ challenge: line, tier }), title: t("challenge.which_card") });
  if (card) await act("name_challenge_card", { card: cardField(card), line });
}
