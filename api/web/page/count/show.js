// The show's progress: which beat is on, and the ways to move on. It plays itself, and stops where the table must
// decide. Phones follow through the spotlight.

import { hasDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change, redraw } from "../core/redraw.js";
import { play } from "../core/sound.js";
import { onGame, status } from "../core/status.js";
import { t } from "../core/text.js";
import { act, showSquares, spotlight } from "../game/actions.js";
import { placementOf, playerOf, standing } from "../game/facts.js";
import { track } from "../game/track.js";
import { button, iconButton } from "../parts/button.js";
import { objectPicture } from "../parts/object.js";
import { playerTag, tinted } from "../parts/pawn.js";
import { verdictMark } from "../parts/verdict.js";
import { BEATS } from "./beats.js";
import { pace } from "./pace.js";
import { awaitsTheTable, beatsOf, finale, isOpen, isSame, playersInOrder, squareAt } from "./running-order.js";

/** Its place is kept in `count.show`. `leave` goes back to what came before the show. */
export function openShow(game, count, leave) {
  const players = playersInOrder(game);
  const show = (count.show ??= { players, seen: [], beat: beatsOf(game, players, [])[0], index: 0 });
  const isDemo = status.app.demo;
  let lighting = Promise.resolve();
  let told = null;

  // An object may have been removed, or given to someone else, while it was on.
  function locate(game) {
    const beats = beatsOf(game, show.players, show.seen);
    const found = beats.findIndex((beat) => isSame(beat, show.beat));
    return { beats, index: found < 0 ? Math.min(show.index, beats.length - 1) : found };
  }

  function turnTo(beats, index) {
    const passed = beats.slice(0, index + 1).filter(({ id }) => id && !show.seen.includes(id));
    Object.assign(show, { beat: beats[index], index, seen: [...show.seen, ...passed.map(({ id }) => id)] });
    const placement = placementOf(status.game, show.beat.id);
    const outcome = placement && standing(placement)?.outcome;
    play(outcome && outcome !== "waiting" ? outcome : "tick");
    if (!isDemo) lighting = lighting.then(light);
    redraw();
  }

  async function light() {
    const id = show.beat.id ?? null;
    if (status.game?.phase === "counting" && (status.game.spotlight?.placement ?? null) !== id) await spotlight(id);
    await tellSquares();
  }

  async function tellSquares() {
    const { game } = status;
    if (game?.phase !== "counting") return;
    const { beats, index } = locate(game);
    const squares = game.players.map(({ name }) => [name, squareAt(game, name, beats, index)]);
    const shown = JSON.stringify(squares);
    if (shown !== told && (await showSquares(Object.fromEntries(squares)))) told = shown;
  }

  function step(by) {
    const { beats, index } = locate(status.game);
    if (by < 0) count.paused = true; // whoever looks back wants time to look
    if (index + by < 0) leave?.();
    else if (index + by < beats.length) turnTo(beats, index + by);
  }

  // Any object can be called before the table, even one that would have had no step.
  function examine({ id }) {
    if (!show.seen.includes(id)) show.seen.push(id);
    const beats = beatsOf(status.game, show.players, show.seen);
    count.paused ||= !isOpen(status.game, id);
    turnTo(
      beats,
      beats.findIndex((beat) => beat.id === id),
    );
  }

  function follow(game) {
    if (game?.phase !== "counting") return;
    if (isDemo) return followDemo(game);
    const { beats, index } = locate(game);
    if (!isSame(beats[index], show.beat)) turnTo(beats, index);
    else lighting = lighting.then(tellSquares); // a ruling moves a pawn
  }

  function followDemo(game) {
    const placement = placementOf(game, game.spotlight?.placement);
    if (placement?.id === show.beat.id) return;
    if (placement && !show.seen.includes(placement.id)) {
      const shown = [...show.seen.map((id) => placementOf(game, id)?.player), placement.player];
      show.players = [...new Set([...shown, ...show.players])].filter(Boolean);
      show.seen.push(placement.id);
    }
    const beats = beatsOf(game, show.players, show.seen);
    turnTo(beats, placement ? beats.findIndex(({ id }) => id === placement.id) : beats.indexOf(finale));
  }

  function onkeydown({ key, target, altKey, metaKey }) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by && !isDemo && !altKey && !metaKey && !target.closest("input, dialog")) step(by);
  }

  function view(game) {
    const { beats, index } = locate(game);
    const beat = beats[index];
    const squareOf = ({ name }) => squareAt(game, name, beats, index);
    const onward = beat.kind === "finale" ? crown : () => step(1);
    const isStopped = awaitsTheTable(game, beat);
    const isPlaying = !(isDemo || isStopped || count.paused || hasDialog() || !status.isOnline);
    return [
      !game.hunt && track(game, squareOf, beat.player),
      h(".beat", { key: JSON.stringify(beat), class: beat.kind }, BEATS[beat.kind](game, beat, examine)),
      h(".pace-place", isPlaying && pace(game, beat, onward)),
      h(
        ".show-bar",
        !game.hunt && strip(game, beats, index, squareOf, examine),
        !isDemo && controls(game, beat, isStopped, onward),
      ),
    ];
  }

  function controls(game, { kind }, isStopped, onward) {
    const [label, icon] =
      kind === "finale" ? [t(game.hunt ? "hunt.finish" : "count.crown"), "trophy"] : [t("page.next"), "next"];
    // Hunters are still hammering their keys when the time runs out.
    const created = (element) => game.hunt || element.focus({ preventScroll: true });
    const toggle = () => change(count, { paused: !count.paused });
    return h(
      ".actions",
      iconButton("back", t("count.previous"), () => step(-1), { look: "ghost" }),
      button(t(count.paused ? "count.play_on" : "challenge.pause"), toggle, {
        look: count.paused && !isStopped ? "primary" : "ghost",
        icon: count.paused ? "play" : "pause",
      }),
      button(label, onward, {
        look: kind === "finale" ? "primary big" : "big",
        icon,
        disabled: kind === "finale" && game.unpriced.length > 0,
        created,
      }),
    );
  }

  const stopFollowing = onGame(follow);
  addEventListener("keydown", onkeydown);
  if (isDemo) followDemo(game);
  else lighting = light();

  function close() {
    if (told && status.game?.id === game.id && status.game.phase !== "closed") showSquares({});
    stopFollowing();
    removeEventListener("keydown", onkeydown);
  }

  return { view, close };
}

function strip(game, beats, index, squareOf, examine) {
  const player = playerOf(game, beats[index].player);
  if (!player) return null;
  const thumbnail = (beat, rank) => {
    if (beat.kind !== "object" || beat.player !== player.name) return null;
    const placement = placementOf(game, beat.id);
    const verdict = rank <= index && standing(placement);
    const attributes = {
      key: beat.id,
      type: "button",
      "aria-current": rank === index,
      "aria-label": placement.card?.text ?? t("card.unread"),
      onclick: () => examine(placement),
    };
    return h("button", attributes, objectPicture(placement), verdict && verdictMark(verdict.outcome));
  };
  const square = squareOf(player);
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

async function crown() {
  if (status.game.unsettled.length === 0 || (await act("leave_to_camera"))) await act("close");
}
