// What the camera cannot see: where a pawn ended (R14), and the discards (R16).

import { h } from "../core/dom.js";
import { redraw } from "../core/redraw.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { stepper } from "../parts/fields.js";
import { act } from "./actions.js";
import { playerOf } from "./facts.js";

const unsent = new Map();
let sending = Promise.resolve();

export const needsDeclarations = (game) => game.cards === "paper" || game.pawns === "players";

export function declarationFields(game, player) {
  return [
    game.pawns === "players" && field(t("count.pawn_square"), "declare_pawn", player, "square", player.square),
    game.cards === "paper" && field(t("count.discards"), "declare_discards", player, "count", player.discards),
  ];
}

/**
 * A square that was left as it was offered has been declared too. Until then the pawn follows the sum of its cards, and
 * would catch up with a forgotten object (R14). Resolves to whether every pawn's square is now recorded.
 */
export function confirmSquares({ pawns, players }) {
  const confirm = async () => {
    for (const { name, square } of pawns === "players" ? players : []) {
      const isDeclared = playerOf(status.game, name).declared_pawn !== null;
      if (!isDeclared && !(await act("declare_pawn", { player: name, square }))) return false;
    }
    return true;
  };
  return (sending = sending.then(confirm));
}

// Taps come faster than answers: each shows at once, and they are sent in order.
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
