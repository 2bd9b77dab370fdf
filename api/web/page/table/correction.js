// The dialog that corrects a placement: the wrong player, the wrong card, or no object at all.

import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { cardField, correct, occasionOf } from "../game/actions.js";
import { choicesFor } from "../game/cards.js";
import { placementOf } from "../game/facts.js";
import { cardAndObject, findings, rulingButtons, whatIsIt } from "../game/hearing.js";
import { button } from "../parts/button.js";
import { cardChooser } from "../parts/card-picker.js";
import { playerButtons } from "../parts/pawn.js";
import { disagreeButton } from "./disagree.js";

/** In the final count the verdict is on the screen already, so `withVerdict` is false there. */
export function openCorrection(opened, { withVerdict = true } = {}) {
  const chooser = cardChooser(choicesFor(opened));
  const seen = status.game;
  const view = (close) => {
    const { game } = status;
    const placement = placementOf(game, opened.id);
    if (!placement) return h("p", t("error.placement_unknown"));
    const mend = (message, type, fields) => {
      close();
      correct(message, type, { placement: placement.id, ...fields });
    };
    const others = game.players.filter(({ name }) => name !== placement.player);
    // After the game has ended, the object keeps its card, since the new player's card in hand is unrelated to it.
    const give = ({ name }) =>
      mend(t("correction.given", { player: name }), "reassign", {
        player: name,
        keep_card: game.phase === "counting",
        occasion: occasionOf(seen, { player: name }),
      });
    const nameCard = (card) =>
      mend(t("correction.card_changed", { card: card.text }), "name_card", { card: cardField(card) });
    return h(
      ".correction",
      h(
        ".stack",
        cardAndObject(placement),
        placement.secret && h("p.hint.centred", t("correction.secret")),
        !placement.secret &&
          withVerdict && [
            findings(game, placement),
            whatIsIt(placement),
            rulingButtons(placement),
            h(".row", disagreeButton(placement)),
          ],
      ),
      h(
        ".stack",
        h(
          ".mend",
          h("h3", t("correction.wrong_player")),
          playerButtons(t("table.give_to"), others, give, { look: "small" }),
        ),
        h(
          ".mend",
          h("h3", t("correction.false_object")),
          button(t("correction.remove"), () => mend(t("correction.removed"), "remove_object"), {
            look: "small",
            icon: "bin",
          }),
        ),
        h(".mend.card-mend", h("h3", t(placement.card ? "correction.wrong_card" : "card.which")), chooser(nameCard)),
      ),
    );
  };
  return dialog({ title: t("table.object_of", { player: opened.player }), wide: true, view });
}
