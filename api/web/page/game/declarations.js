// What the camera cannot see: where a pawn ended (R14), and the discards (R16).

import { h } from "../core/dom.js";
import { redraw } from "../core/redraw.js";
import { t } from "../core/text.js";
import { stepper } from "../parts/fields.js";
import { act } from "./actions.js";

const unsent = new Map();
let sending = Promise.resolve();

export const needsDeclarations = (game) => game.cards === "paper" || game.pawns === "players";

export function declarationFields(game, player) {
  return [
    game.pawns === "players" && field(t("count.pawn_square"), "declare_pawn", player, "square", player.square),
    game.cards === "paper" && field(t("count.discards"), "declare_discards", player, "count", player.discards),
  ];
}

/** Resolves once every declaration has been sent to the server. */
export const declarationsSent = () => sending;

// Taps come faster than responses, so each is shown optimistically and they are sent in order.
function field(label, type, { name: player }, member, value) {
  const key = `${type} ${player}`;
  const declare = (number) => {
    const tap = { number };
    unsent.set(key, tap);
    redraw();
    sending = sending.then(async () => {
      if (unsent.get(key) !== tap) return;
      await act(type, { player, [member]: number });
      if (unsent.get(key) === tap) unsent.delete(key);
      redraw();
    });
  };
  return h(
    ".tally",
    { "aria-busy": unsent.has(key) },
    h("span", label),
    stepper(label, unsent.get(key)?.number ?? value, declare),
  );
}
