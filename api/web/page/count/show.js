// The count's show: the current beat and its controls. It advances by itself, and stops where players must decide.

import { hasDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { play } from "../core/sound.js";
import { onGame, status } from "../core/status.js";
import { t } from "../core/text.js";
import { moveCount } from "../game/actions.js";
import { placementOf, playerOf, shownSquare, standing } from "../game/facts.js";
import { track } from "../game/track.js";
import { button, iconButton } from "../parts/button.js";
import { objectPicture } from "../parts/object.js";
import { playerTag, tinted } from "../parts/pawn.js";
import { verdictMark } from "../parts/verdict.js";
import { BEATS } from "./beats.js";
import { pace } from "./pace.js";

const examine = ({ id }) => moveCount("examine", id);

/** Adds the show's sounds and arrow-key controls. Returns the function that removes them. */
export function followShow(goBack) {
  const stop = onGame((game, before) => {
    const outcomeIn = (view) => view?.count?.beat?.id && standing(placementOf(view, view.count.beat.id))?.outcome;
    const [beat, outcome] = [game?.count?.beat, outcomeIn(game)];
    if (!beat || !before) return;
    const isNew = JSON.stringify(beat) !== JSON.stringify(before.count?.beat);
    if (isNew || outcome !== outcomeIn(before)) play(outcome && outcome !== "waiting" ? outcome : "tick");
  });
  function onkeydown({ key, target, altKey, metaKey }) {
    const { beat, stage } = status.game?.count ?? {};
    if (stage !== "show" || status.app.demo || altKey || metaKey || target.closest("input, dialog")) return;
    if (key === "ArrowLeft") goBack();
    if (key === "ArrowRight" && beat.kind !== "finale") moveCount("next");
  }
  addEventListener("keydown", onkeydown);
  return () => (stop(), removeEventListener("keydown", onkeydown));
}

export function show(game, goBack) {
  const { beat, plays_itself: playsItself } = game.count;
  const isPlaying = playsItself && !status.app.demo && !hasDialog() && status.isOnline;
  return [
    !game.hunt && track(game, (player) => shownSquare(game, player), beat.player),
    h(".beat", { key: JSON.stringify(beat), class: beat.kind }, BEATS[beat.kind](game, beat, examine)),
    h(".pace-place", isPlaying && pace(game, () => moveCount("by_itself", null, game))),
    h(".show-bar", !game.hunt && strip(game), !status.app.demo && controls(game, goBack)),
  ];
}

function controls(game, goBack) {
  const { beat, paused, pleas, awaits_table: awaitsTable } = game.count;
  const crowns = beat.kind === "finale" && pleas.length === 0;
  const [label, icon] = crowns ? [t(game.hunt ? "hunt.finish" : "count.crown"), "trophy"] : [t("page.next"), "next"];
  // In a hunt the button takes no focus, since players are still hammering their keys when the time runs out.
  const created = (element) => game.hunt || element.focus({ preventScroll: true });
  return h(
    ".actions",
    iconButton("back", t("count.previous"), goBack, { look: "ghost" }),
    button(t(paused ? "count.play_on" : "challenge.pause"), () => moveCount(paused ? "play" : "pause"), {
      look: paused && !awaitsTable ? "primary" : "ghost",
      icon: paused ? "play" : "pause",
    }),
    button(label, () => moveCount("next"), {
      look: crowns ? "primary big" : "big",
      icon,
      disabled: crowns && (game.unpriced.length > 0 || game.winners.length === 0 || game.is_catching_up),
      created,
    }),
  );
}

function strip(game) {
  const { beat: shown, beats, index } = game.count;
  const player = playerOf(game, shown.player);
  if (!player) return null;
  const thumbnail = (beat, rank) => {
    if (beat.kind !== "object" || beat.player !== player.name) return null;
    const placement = placementOf(game, beat.id);
    const verdict = rank <= index && standing(placement);
    const attributes = {
      key: beat.id,
      type: "button",
      "aria-current": beat.id === shown.id,
      "aria-label": placement.card?.text ?? t("card.unread"),
      onclick: () => examine(placement),
    };
    return h("button", attributes, objectPicture(placement), verdict && verdictMark(verdict.outcome));
  };
  const square = shownSquare(game, player);
  return [
    h(
      ".on-stage",
      { style: tinted(player) },
      playerTag(player),
      h("b.score", { key: square, "aria-label": t("table.square", { square }) }, square),
    ),
    h(".strip", beats.map(thumbnail)),
  ];
}
