// All the cards that could not be read, or whose points could not, on one screen.

import { attempt, get } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { t } from "../core/text.js";
import { button } from "../parts/button.js";
import { likelyCards } from "../parts/card-picker.js";
import { cardChip } from "../parts/card.js";
import { playerTag } from "../parts/pawn.js";
import { fix, lacksCard, lacksPoints, playerNamed, review } from "./draft.js";
import { cutOut } from "./framing.js";
import { askCard, givePoints, nameOf, pointButtons } from "./spot.js";

const spotsOf = (game) => game.photos.flatMap((photo) => photo.spots.map((spot) => ({ photo, spot })));
const keyOf = ({ photo, spot }) => `${photo.id}-${spot.number}`;

export const unreadOf = (game) => spotsOf(game).filter(({ spot }) => lacksCard(spot) || lacksPoints(spot));

/** Resolves to true if the user continues. An answered card stays on screen, so that a mistake can be corrected. */
export function mendCards(opened, onward = "page.done") {
  const asked = unreadOf(opened).map(keyOf);
  const state = { offers: {} };
  attempt(async () => change(state, { offers: await get("/api/review/likely-cards") }));
  const view = (close) => {
    const game = review.draft.games.find(({ number }) => number === opened.number) ?? opened;
    const played = spotsOf(game).map(({ spot }) => spot.card?.text);
    const offered = ({ photo, spot }) =>
      (state.offers[photo.id]?.[spot.number] ?? []).filter(({ text }) => !played.includes(text));
    const left = unreadOf(game).map(({ spot }) => spot);
    const rows = spotsOf(game).filter((it) => asked.includes(keyOf(it)));
    return [
      h(
        "ol.review-unread",
        rows.map((it) => row(game, it, offered(it))),
      ),
      left.some(lacksCard) && h("p.hint", t("review.cardless_text")),
      h(
        ".actions",
        button(t(onward), () => close(true), {
          look: left.length === 0 && "primary",
          icon: "next",
          disabled: onward !== "page.done" && left.some(lacksPoints),
        }),
      ),
    ];
  };
  return dialog({ title: t("review.mend_cards"), wide: true, view });
}

function row(game, { photo, spot }, offers) {
  const give = (card) => card && fix(photo, spot, { card: { id: card.id, text: card.text, tier: card.tier } });
  const type = async () => give(await askCard(photo, spot.frame, spot.card ? null : spot.tier));
  return h(
    "li",
    { key: keyOf({ photo, spot }), role: "group", "aria-label": nameOf(spot) },
    cutOut(photo, spot.frame, nameOf(spot)),
    h(
      ".stack",
      h(".row", spot.player && playerTag(playerNamed(spot.player, game)), h("b", nameOf(spot))),
      h(
        ".row",
        spot.card ? cardChip({ ...spot.card, tier: spot.tier }) : likelyCards(offers, give),
        lacksPoints(spot) && pointButtons((tier) => givePoints(photo, spot, tier)),
        button(t(spot.card ? "review.other_card" : "count.type_card"), type, { look: "small ghost", icon: "pencil" }),
      ),
    ),
  );
}
