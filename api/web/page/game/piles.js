import { h } from "../core/dom.js";
import { counted, t } from "../core/text.js";
import { cardBack, POINTS } from "../parts/card.js";
import { act } from "./actions.js";

/** The piles from which a player draws. Those that are empty, or too easy for the square (R19), are shut. */
export function piles(game, player) {
  const pile = (tier) => {
    const points = counted("card.points", POINTS[tier]);
    const draw = () => act("draw", { player: player.name, tier });
    const attributes = {
      type: "button",
      disabled: !player.drawable.includes(tier),
      "aria-label": t(`hand.draw_${tier}`, { points }),
      onclick: draw,
    };
    return h("button.pile", attributes, cardBack(tier), h("span", points));
  };
  return h(".piles", h("p", t(player.drawable.length ? "hand.draw" : "hand.no_cards")), h("div", game.tiers.map(pile)));
}
