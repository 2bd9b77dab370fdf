import { h } from "../core/dom.js";
import { counted, t } from "../core/text.js";
import { correct } from "../game/actions.js";
import { hearButton } from "../game/aloud.js";
import { pileChoice, piles } from "../game/piles.js";
import { button, iconButton } from "../parts/button.js";
import { cardFace } from "../parts/card.js";
import { playerTag, tinted } from "../parts/pawn.js";
import { keyButton } from "../show/mirror.js";
import { addMissedObject } from "./missed.js";

export function seat(game, player) {
  const { name, hand, square, discards } = player;
  const isDealt = game.cards === "dealt";
  const discard = () => correct(t("hand.discarded", { player: name }), "discard", { player: name });
  const add = () => addMissedObject(player);
  return h(
    "section.seat",
    { key: name, style: tinted(player), "aria-label": name },
    h(
      "header",
      h("h2", playerTag(player)),
      hearButton(player),
      discards > 0 &&
        player.level !== "child" &&
        h("small", { title: counted("hand.discards", discards) }, `−${discards}`),
      h("b.score", { key: square, "aria-label": t("table.square", { square }) }, square),
      !isDealt && game.laptop && keyButton(game, player),
      !isDealt && iconButton("plus", t("table.add_object"), add, { look: "small" }),
    ),
    isDealt &&
      h(
        ".hand",
        hand
          ? h(".dealt-card", { key: hand.card?.id }, cardFace(hand.card ?? hand, { wide: game.players.length > 3 }))
          : piles(game, player),
      ),
    hand && pileChoice(game, player),
    isDealt &&
      hand &&
      h(
        "footer",
        game.laptop
          ? [
              keyButton(game, player),
              iconButton("plus", t("table.add_object"), add, { look: "small ghost" }),
              iconButton("bin", t("hand.discard"), discard, { look: "small ghost" }),
            ]
          : [
              button(t("table.add"), add, { look: "small", icon: "plus", "aria-label": t("table.add_object") }),
              button(t("hand.discard"), discard, { look: "small ghost", icon: "bin" }),
            ],
      ),
  );
}
