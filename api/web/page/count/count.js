// The final count: first the referee's questions, then the show. The server holds the current stage.

import { h } from "../core/dom.js";
import { go } from "../core/router.js";
import { status } from "../core/status.js";
import { listed, t } from "../core/text.js";
import { act, moveCount } from "../game/actions.js";
import { declarationsSent } from "../game/declarations.js";
import { placementOf } from "../game/facts.js";
import { track } from "../game/track.js";
import { button } from "../parts/button.js";
import { mascot } from "../parts/drawings.js";
import { notice } from "../parts/frame.js";
import { booth } from "../show/booth.js";
import { boothMirror } from "../show/mirror.js";
import { gameBar, gameNotices } from "../table/bar.js";
import { unassigned } from "../table/feed.js";
import { addForAnyone } from "../table/missed.js";
import { followPairs } from "./pair-camera.js";
import { pairs } from "./pairs.js";
import { cardPoints, declarations, unreadCards } from "./questions.js";
import { followShow, show } from "./show.js";

export function openCount() {
  const stops = [followShow(goBack), followPairs()];
  return { view, close: () => stops.forEach((stop) => stop()) };
}

function view(game) {
  const { stage } = game.count;
  const content = ({ pairs, stop, show }[stage] ?? question)(game, goBack);
  return h(
    ".frame.count",
    { "data-stage": stage, "data-step": game.count.step },
    gameBar(game, t(`count.title_${stage}`)),
    gameNotices(game),
    h(".notices", countNotices(game)),
    h("main", { key: stage }, content),
  );
}

// Going back from the first stage of a count made from photos returns to the review of those photos.
function goBack() {
  const { count, origin } = status.game;
  return count.is_first && origin === "review" ? go("review") : moveCount("back");
}

function countNotices(game) {
  const { pleading, pleas } = game.count;
  const plea = (id) => {
    const hear = button(t("count.hear"), () => moveCount("hear", id), { look: "small" });
    return notice(t("count.plea_waits", { player: placementOf(game, id).player }), { icon: "speech" }, hear);
  };
  return [
    game.ending !== "called" && game.may_resume && notice(t("count.not_over"), {}, resumeButton()),
    game.is_catching_up && notice(t("error.count_still_looking"), { icon: "hourglass" }),
    pleading.length > 0 && notice(t("count.pleading", { players: listed(pleading) }), { icon: "speech" }),
    pleas.slice(0, 1).map(plea),
  ];
}

const resumeButton = (look = "small") => button(t("count.resume"), () => act("resume_game"), { look, icon: "back" });

function stop(game) {
  const leader = game.players.reduce((best, player) => (player.square > best.square ? player : best));
  const created = (element) => element.focus({ preventScroll: true });
  const undoLast =
    !game.may_resume &&
    game.undo &&
    button(t("count.false_finish"), () => act("undo", { entry: game.undo.id }), { look: "ghost", icon: "undo" });
  return [
    !game.hunt && track(game),
    h(
      ".stop",
      booth.turn ? boothMirror(game) : mascot(),
      h(
        ".stack",
        h("p.cry", { role: "alert" }, h("span.shout", t("count.stop"))),
        h("h2", t(`count.ending_${game.may_resume ? "called" : game.ending}`, { player: leader.name })),
        !game.hunt && h("p", t("count.not_won_yet")),
      ),
      game.unassigned.length > 0 && h(".feed", unassigned(game)),
    ),
    !status.app.demo &&
      h(
        ".actions",
        game.ending === "called" ? resumeButton("ghost") : undoLast,
        button(t("count.begin"), () => moveCount("next"), { look: "primary big", icon: "next", created }),
      ),
  ];
}

function question(game) {
  const { stage, asked } = game.count;
  const skipping = stage === "unread" && game.unread.length > 0;
  const next = () => declarationsSent().then(() => moveCount("next", null, game));
  return [
    { unread: unreadCards, points: cardPoints, declare: declarations }[stage](game, asked),
    h(
      ".actions",
      button(t("page.back"), goBack, { look: "ghost", icon: "back" }),
      button(t("count.add_missed"), () => addForAnyone(game), { look: "ghost", icon: "plus" }),
      button(t(skipping ? "count.skip_unread" : "page.next"), next, {
        look: skipping ? "big" : "primary big",
        icon: "next",
        disabled: stage === "points" && game.unpriced.length > 0,
      }),
    ),
  ];
}
