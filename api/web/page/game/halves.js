// Half a pair: what a player has shown, what is still missing, and the ways to give it.

import { attempt, post, remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { button, iconButton } from "../parts/button.js";
import { likelyCards, pickCard } from "../parts/card-picker.js";
import { cardChip } from "../parts/card.js";
import { objectPicture } from "../parts/object.js";
import { cardField, gamePath, newId } from "./actions.js";
import { choicesFor, unplayedCards } from "./cards.js";

export const remarkText = ({ remark }) => t(`pairs.${remark}${status.isHost ? "" : "_photo"}`);

export function halfOf(game, player) {
  const half = game.halves[player];
  if (!half) return null;
  const { card, picture, remark, number } = half;
  const query = new URLSearchParams({ player });
  const send = (what, fields) => attempt(() => post(gamePath("pairs", what), { id: newId(), player, ...fields }));
  const give = (card) => card && send("card", { card: cardField(card) });
  const type = async () => give(await pickCard({ ...choicesFor({}), beside: picture && objectPicture(half) }));
  const drop = () => attempt(() => remove(`${gamePath("pairs", "half")}?${query}`));
  const lacksCard = !card && (picture || remark === "unread");
  return h(
    ".half",
    { key: number, "data-remark": remark },
    h(
      ".row",
      picture && objectPicture(half),
      card && cardChip(card),
      h("p", remarkText(half)),
      status.isHost && half.may_insist && button(t("pairs.anyway"), () => send("anyway"), { look: "small" }),
      (card || picture) && iconButton("no", t("pairs.drop"), drop, { look: "small" }),
    ),
    lacksCard &&
      h(
        ".row",
        picture && likelyCards(unplayedCards(game, `${query}`, picture), give),
        button(t("count.type_card"), type, { look: "small", icon: "pencil" }),
      ),
  );
}
