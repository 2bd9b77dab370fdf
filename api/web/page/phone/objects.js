// Objects on a phone: a list of them, and each one's hearing.

import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { onGame, status } from "../core/status.js";
import { t } from "../core/text.js";
import { toast } from "../core/toast.js";
import { act } from "../game/actions.js";
import { offeredCards, typeCard } from "../game/cards.js";
import { cannotJudge, needsTheTable, placementOf } from "../game/facts.js";
import { feedItem } from "../game/feed-item.js";
import { cardAndObject, findings, plead, whatIsIt } from "../game/hearing.js";
import { sendPhoto } from "../game/outbox.js";
import { pointsQuestion, suggestedNames } from "../game/questions.js";
import { button, photoButton } from "../parts/button.js";
import { notice } from "../parts/frame.js";
import { objectPicture } from "../parts/object.js";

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

export const mayVote = ({ player, votes }, seats) =>
  seats.some(({ name }) => name !== player && !Object.hasOwn(votes, name));

/** Notices of what a challenge is waiting for: this phone's vote, its object's name, or the other players. */
export function awaitedWords(attempts, seats) {
  const word = (attempt) => {
    const { id, player, votes } = attempt;
    if (mayVote(attempt, seats)) {
      const vote = button(t("phone.vote"), () => openHearing(attempt), { look: "small primary" });
      return h("div", { key: id }, notice(t("phone.challenge_waits", { player }), { icon: "vote" }, vote));
    }
    const haveAllVoted = Object.keys(votes).length === status.game.players.length - 1;
    return h("div", { key: id }, notice(t(haveAllVoted ? "phone.table_decides" : "phone.others_vote", { player })));
  };
  return [h(".notices", attempts.filter(needsTheTable).map(word)), ownQuestions(attempts, seats)];
}

/** The latest thing that the referee asks about these seats' objects. */
export function ownQuestions(placements, seats) {
  const isUnpriced = ({ card, tier }) => card && !tier;
  const mine = placements.filter(({ player }) => seats.some(({ name }) => name === player));
  // Only the latest object's name is asked for. Earlier ones can wait for the final count.
  const isUnnamed = (it) => it === mine.at(-1) && it.disputed && suggestedNames(it).length > 0;
  const placement = mine.findLast((it) => isUnpriced(it) || isUnnamed(it));
  return (
    placement &&
    h(
      ".panel.asking",
      { key: placement.id },
      objectPicture(placement),
      isUnpriced(placement) ? pointsQuestion(placement) : whatIsIt(placement),
    )
  );
}

export function hearing(game, placement) {
  const seats = status.app.phone.seats.filter((name) => game.players.some((player) => player.name === name));
  const isMine = seats.includes(placement.player);
  return [
    cardAndObject(placement),
    placement.secret ? h("p.hint.centred", t("correction.secret")) : findings(game, placement),
    isMine && whatIsIt(placement),
    isMine && placement.card && !placement.tier && pointsQuestion(placement),
    !placement.secret &&
      ballots(
        placement,
        seats.filter((name) => name !== placement.player),
        seats.length > 1,
      ),
    isMine &&
      !placement.secret &&
      placement.card &&
      button(t("disagree.open"), () => plead(placement), { icon: "speech" }),
    isMine && !placement.card && unreadCard(game, placement),
  ];
}

async function openHearing({ id, player }) {
  let finish = null;
  const stop = onGame((game, before) => {
    const [now, was] = [game, before].map((it) => placementOf(it, id));
    if (!now?.settled || !was?.disputed) return;
    finish?.();
    toast(t(now.stands ? "phone.decided_yes" : "phone.decided_no", { player }));
  });
  const view = (close) => {
    finish = close;
    const placement = status.app.phone && placementOf(status.game, id);
    return placement ? hearing(status.game, placement) : h("p", t("error.placement_unknown"));
  };
  await dialog({ title: t("table.object_of", { player }), view });
  stop();
}

// A phone with several seats has a vote for each.
function ballots({ id: placement, settled, awaiting, votes, verdict, ruling }, voters, named) {
  if (voters.length === 0 || (awaiting && !cannotJudge())) return null;
  if (settled)
    return button(t("disagree.open"), () => act("dispute", { placement, player: voters[0] }), { icon: "vote" });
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
  const hint = verdict === "no" && ruling === null ? "phone.two_sides" : "phone.two_sides_refusal";
  return [voters.map(ballot), status.game.players.length === 2 && h("p.hint", t(hint))];
}

function unreadCard(game, placement) {
  const photograph = (photo) =>
    sendPhoto(game, { placement: placement.id, photo, meant_for: "card" }, placement.player);
  return [
    offeredCards(game, placement),
    photoButton(t("phone.photo_card"), photograph, { capture: true }),
    button(t("challenge.type_card"), () => typeCard(placement), { icon: "pencil" }),
  ];
}
