import { h } from "../core/dom.js";
import { counted, t } from "../core/text.js";
import { cardBack, POINTS } from "../parts/card.js";
import { act } from "./actions.js";
import { keepProfile } from "./profiles.js";

/** The piles from which a player draws. Those that are empty, or too easy for the square (R19), are disabled. */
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
  const isAhead = game.variant === "extreme" && player.reach > player.square;
  const title = isAhead && player.drawable.length < game.tiers.length ? "hand.ahead" : "hand.draw";
  return h(
    ".piles",
    h("p", t(player.drawable.length ? title : "hand.no_cards", { square: player.reach })),
    h("div", game.tiers.map(pile)),
  );
}

/** Where the player's next card comes from, in a game that deals it by itself. */
export function pileChoice(game, player) {
  const pile = (tier) => {
    const points = counted("card.points", POINTS[tier]);
    const attributes = {
      key: tier,
      type: "button",
      class: `tier-${tier}`,
      "aria-pressed": tier === player.next_pile,
      "aria-label": t("hand.next_from", { points }),
      title: t("hand.next_from", { points }),
      onclick: async () =>
        (await act("choose_pile", { player: player.name, tier })) && keepProfile(player.name, { pile: tier }),
    };
    return h("button", attributes, POINTS[tier]);
  };
  const hasChoice = game.auto_draw && player.drawable.length > 1;
  return hasChoice && h(".pile-choice", h("small", t("hand.next")), player.drawable.map(pile));
}
