// Objects on a phone: a list of them, and each one's hearing.

import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { act, sendPicture } from "../game/actions.js";
import { typeCard } from "../game/cards.js";
import { cannotJudge, placementOf } from "../game/facts.js";
import { feedItem } from "../game/feed-item.js";
import { exhibit, findings, pleadButton } from "../game/hearing.js";
import { button, photoButton } from "../parts/button.js";

export function objectList(title, game, placements) {
  const item = (placement) =>
    h(
      "li",
      { key: placement.id },
      feedItem(game, placement, () => openHearing(placement)),
    );
  return (
    placements.length > 0 &&
    h("section.objects", { "aria-label": title }, h("h2", title), h("ol", placements.map(item)))
  );
}

export function myObjects(game, me) {
  return objectList(
    t("phone.my_objects"),
    game,
    game.placements.filter(({ player, counts }) => player === me.name && counts).reverse(),
  );
}

export function hearing(game, placement) {
  const seats = status.app.phone.seats.filter((name) => game.players.some((player) => player.name === name));
  const isMine = seats.includes(placement.player);
  return [
    exhibit(placement),
    placement.secret ? h("p.hint.centred", t("correction.secret")) : findings(game, placement),
    !placement.secret &&
      ballots(
        placement,
        seats.filter((name) => name !== placement.player),
        seats.length > 1,
      ),
    isMine && !placement.secret && pleadButton(placement),
    isMine && !placement.card && unreadCard(placement),
  ];
}

function openHearing({ id, player }) {
  const view = () => {
    const placement = status.app.phone && placementOf(status.game, id);
    return placement ? hearing(status.game, placement) : h("p", t("error.placement_unknown"));
  };
  return dialog({ title: t("table.object_of", { player }), view });
}

// A phone with several seats has a vote for each.
function ballots({ id: placement, settled, awaiting, votes }, voters, named) {
  if (voters.length === 0 || (awaiting && !cannotJudge())) return null;
  if (settled)
    return button(t("phone.dispute"), () => act("dispute", { placement, player: voters[0] }), { icon: "vote" });
  const ballot = (player) => {
    const vote = (accept, label, look, icon) =>
      button(label, () => act("vote", { placement, player, accept }), {
        look: `${look} big`,
        icon,
        "aria-pressed": votes[player] === accept,
      });
    const title = named ? t("phone.vote_of", { player }) : t("phone.your_vote");
    return h(
      ".ballot",
      { key: player, role: "group", "aria-label": title },
      h("h3", title),
      h(".ruling", vote(true, t("hearing.accept"), "green", "yes"), vote(false, t("hearing.refuse"), "red", "no")),
    );
  };
  return [voters.map(ballot), status.game.players.length === 2 && h("p.hint", t("phone.two_sides"))];
}

function unreadCard(placement) {
  return [
    photoButton(t("phone.photo_card"), (photo) => sendPicture({ placement: placement.id, photo }), { capture: true }),
    button(t("challenge.type_card"), () => typeCard(placement), { icon: "pencil" }),
  ];
}
