// The final count: what the referee must be told first, then the show.

import { h } from "../core/dom.js";
import { recall, remember } from "../core/memory.js";
import { change } from "../core/redraw.js";
import { go } from "../core/router.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { act } from "../game/actions.js";
import { confirmSquares, needsDeclarations } from "../game/declarations.js";
import { track } from "../game/track.js";
import { button } from "../parts/button.js";
import { mascot } from "../parts/drawings.js";
import { notice } from "../parts/frame.js";
import { gameBar, gameNotices } from "../table/bar.js";
import { strays } from "../table/feed.js";
import { addForAnyone } from "../table/missed.js";
import { cardPoints, declarations, unreadCards } from "./questions.js";
import { openShow } from "./show.js";

export function openCount(game) {
  const kept = recall("count");
  const state = {
    game: game.id,
    stage: stagesOf(game)[0],
    show: null,
    paused: false,
    asked: [],
    ...(kept?.game === game.id && kept),
  };
  let show = null;

  // Before the first stage of a count from photos lie those photos.
  function turnTo(stage) {
    if (!stage) return go("review");
    if (stage !== "show") closeShow();
    change(state, { stage });
  }

  function closeShow() {
    show?.close();
    show = null;
  }

  function view(game) {
    if (status.app.demo && game.spotlight) state.stage = "show";
    const stages = stagesOf(game, state.stage);
    if (!stages.includes(state.stage)) state.stage = stages[0];
    const [back, next] = [-1, 1].map((by) => () => turnTo(stages[stages.indexOf(state.stage) + by]));
    if (state.stage === "points") state.asked = [...new Set([...state.asked, ...game.unpriced])];
    const leave = isOutOfTime(game) ? null : () => turnTo(stagesOf(status.game).at(-2));
    if (state.stage === "show") show ??= openShow(game, state, leave);
    const content =
      state.stage === "show"
        ? show.view(game)
        : state.stage === "stop"
          ? stop(game, next)
          : question(game, state, back, next);
    remember("count", state); // a reload comes back to the same object
    return h(
      ".frame.count",
      { "data-stage": state.stage },
      gameBar(game, t(`count.title_${state.stage}`)),
      gameNotices(game),
      game.ending !== "called" && game.may_resume && h(".notices", notice(t("count.not_over"), {}, resumeButton())),
      h("main", { key: state.stage }, content),
    );
  }

  function close() {
    closeShow();
    if (status.game?.id === state.game && status.game.phase !== "counting") remember("count", null);
  }

  return { view, close };
}

/** So that a count that is opened again does not run straight back to its end. */
export const holdCount = (game) => remember("count", { game: game.id, stage: "show", paused: true });

const isOutOfTime = (game) => game.ending === "time";

function stagesOf(game, present = null) {
  const hasUnread = game.unread.length > 0 || present === "unread";
  const wasPlayed = game.origin !== "review";
  const hasUnpriced = game.unpriced.length > 0 || present === "points";
  return [
    wasPlayed && !isOutOfTime(game) && "stop",
    hasUnread && "unread",
    hasUnpriced && "points",
    needsDeclarations(game) && "declare",
    "show",
  ].filter(Boolean);
}

const resumeButton = (look = "small") => button(t("count.resume"), () => act("resume_game"), { look, icon: "back" });

function stop(game, next) {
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
      mascot(),
      h(
        ".stack",
        h("p.cry", { role: "alert" }, h("span.shout", t("count.stop"))),
        h("h2", t(`count.ending_${game.may_resume ? "called" : game.ending}`, { player: leader.name })),
        !game.hunt && h("p", t("count.not_won_yet")),
      ),
      game.strays.length > 0 && h(".feed", strays(game)),
    ),
    !status.app.demo &&
      h(
        ".actions",
        game.ending === "called" ? resumeButton("ghost") : undoLast,
        button(t("count.begin"), next, { look: "primary big", icon: "next", created }),
      ),
  ];
}

function question(game, { stage, asked }, back, next) {
  const leave = (onward) => async () => (stage !== "declare" || (await confirmSquares(game))) && onward();
  const add = () => addForAnyone(game);
  const skipping = stage === "unread" && game.unread.length > 0;
  return [
    { unread: unreadCards, points: cardPoints, declare: declarations }[stage](game, asked),
    h(
      ".actions",
      button(t("page.back"), back, { look: "ghost", icon: "back" }),
      button(t("count.add_missed"), leave(add), { look: "ghost", icon: "plus" }),
      button(t(skipping ? "count.skip_unread" : "page.next"), leave(next), {
        look: skipping ? "big" : "primary big",
        icon: "next",
        disabled: stage === "points" && game.unpriced.length > 0,
      }),
    ),
  ];
}
