// All players share the laptop's camera: key presses are queued, and each becomes a shot that the referee judges.

import { attempt, form, post, put } from "../core/api.js";
import { borrowLaptopCamera, laptopCamera } from "../core/own-camera.js";
import { change, redraw } from "../core/redraw.js";
import { play } from "../core/sound.js";
import { adoptAnswer, now, onGame, status } from "../core/status.js";
import { t } from "../core/text.js";
import { speak } from "../core/voice.js";
import { act, gamePath, newId, occasionOf } from "../game/actions.js";
import { sandLeft } from "../game/clock.js";
import { hasStopped, placementOf, playerOf, purposeOf, usesLaptop } from "../game/facts.js";
import { isPlainPress, playerPressing } from "./keys.js";
import { openShutter } from "./shutter.js";

const CLEARING_MS = 1200; // time for the last shot's object to leave the camera's view
const STEP_UP_MS = 2000; // time for the next player in the queue to hold up their object
const SHOWN_MS = { object: 2200, miss: 6000 };

/**
 * `turn` is the press being served, and `line` is the queue. `last` is the last shot, with its `placement` or, if it
 * was not accepted, a `miss`. It covers the mirror for a moment, while it `isShown`.
 */
export const booth = { turn: null, line: [], last: null };

let shutter = null;
let giveBack = null;
let lastShot = { player: null, at: -Infinity };

/** Keeps the camera open, and the keys live, while the followed game needs them. Returns the function that stops it. */
export function openBooth() {
  const stop = onGame(follow);
  addEventListener("keydown", onKey);
  follow(status.game);
  return () => {
    stop();
    removeEventListener("keydown", onKey);
    follow(null);
  };
}

function follow(game) {
  const isWanted = Boolean(game) && usesLaptop(game) && (!hasStopped(game) || Boolean(booth.turn));
  if (isWanted === Boolean(shutter)) return;
  shutter?.close();
  shutter = isWanted ? openShutter(laptopCamera) : null;
  if (isWanted) giveBack = borrowLaptopCamera();
  else giveBack();
  change(booth, { turn: null, line: [], last: null });
}

function onKey(event) {
  const { game } = status;
  if (!shutter || !game || game.phase === "ready") return;
  const player = playerPressing(event, game.players);
  const command = player ? () => press(player) : event.key === "Backspace" && isPlainPress(event) && takeAgain;
  if (!command) return;
  event.preventDefault(); // the space bar would press the button that has the focus
  command();
}

export function mayShow(game, name) {
  const isOpen = game.challenge ? game.challenge.stage === "running" : game.phase === "playing";
  return isOpen && !isPaused(game) && Boolean(game.challenge || game.cards === "paper" || playerOf(game, name).hand);
}

export const isPaused = ({ hunt, phase }) => phase === "playing" && hunt?.deadline === null;
export const isInLine = (name) => [booth.turn, ...booth.line].some((it) => it?.player === name);

export function press(player) {
  const { game } = status;
  const isSame = lastShot.player === player && lastShot.meant_for === purposeOf(game);
  const isRepeat = isSame && isClearing() && !booth.last?.miss;
  if (!laptopCamera.isLive || !mayShow(game, player) || isInLine(player) || isRepeat) return;
  const isBehind = Boolean(booth.turn) || (isClearing() && lastShot.player !== player);
  const sand = game.challenge ?? game.hunt;
  if (sand && sandLeft(sand) === 0) return booth.turn || showLast({ player, miss: "time" });
  booth.line.push(
    inLine({ player, isBehind, meant_for: purposeOf(game), occasion: occasionOf(game, { player }), at: now() }),
  );
  redraw();
  if (!booth.turn) serve();
}

// A shot is timed from its key press, so the server is told to keep its clocks from expiring until the shot arrives.
function inLine(turn) {
  const id = newId();
  const tell = (at) => put(gamePath("presses", id), { at }).catch(() => {});
  const told = tell(turn.at);
  return { ...turn, id, leave: () => told.then(() => status.game && tell(null)) };
}

const isClearing = () => performance.now() - lastShot.at < CLEARING_MS;
const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function serve() {
  const turn = booth.line.shift() ?? null;
  change(booth, { turn });
  if (!turn) return follow(status.game);
  const isOn = () => booth.turn === turn;
  if (turn.isBehind) await wait(lastShot.at + CLEARING_MS - performance.now());
  if (isOn() && turn.isBehind && isStillFor(turn)) {
    change(turn, { isCalled: true });
    hideLast();
    speak(t("show.your_turn", { player: turn.player }));
    await wait(STEP_UP_MS);
  }
  if (isOn() && isStillFor(turn)) await shoot(turn);
  else if (isOn()) showLast({ ...turn, miss: "late" });
  turn.leave();
  if (isOn()) serve();
}

// While a player waits, another may win the challenge, or find the hunt's card.
function isStillFor({ player, meant_for: purpose, occasion }) {
  const { game } = status;
  return purpose.startsWith("card") ? occasionOf(game, { player }).card === occasion.card : purposeOf(game) === purpose;
}

async function shoot(turn) {
  hideLast();
  change(turn, { isCalled: false, isLooking: true });
  play("tick");
  const { photo, room } = (turn.photo ? turn : await shutter.take()) ?? {};
  if (!photo || booth.turn !== turn) return;
  const { id, player, meant_for, occasion, anyway, at } = turn;
  const answer = await sendShot({ id, photo, room, player, meant_for, anyway, at, occasion: JSON.stringify(occasion) });
  lastShot = { player, meant_for, at: performance.now() };
  if (!answer || booth.turn !== turn) return;
  showLast(answer.miss ? { player, meant_for, occasion, photo, at, miss: answer.miss } : { player, placement: id });
}

/** `fields` are those of POST /api/games/ID/shots. Resolves to the game, `{miss}`, or `undefined` after an error. */
export function sendShot(fields) {
  return attempt(async () => {
    const asMiss = (error) => (error.code === "challenge_just_over" ? { miss: "just_over" } : Promise.reject(error));
    const answer = await post(gamePath("shots"), form(fields)).catch(asMiss);
    if (!answer.miss) adoptAnswer(answer);
    return answer;
  });
}

function showLast(last) {
  change(booth, { last: Object.assign(last, { isShown: true }) });
  setTimeout(() => change(last, { isShown: false }), SHOWN_MS[last.miss ? "miss" : "object"]);
  if (!last.miss) return;
  if (last.miss !== "again") play("unsure");
  speak(missText(last));
}

const hideLast = () => booth.last && change(booth.last, { isShown: false });

export const missText = ({ miss, player }) => t(`show.miss_${miss}`, { player });

/**
 * Resends a missed shot on the player's word. The referee may have taken a doll for a person, or a shot for the
 * player's own card for a late challenge attempt.
 */
export function keepAnyway() {
  const { player, meant_for, occasion, photo, at, miss } = booth.last;
  const insisting = miss === "just_over" ? { meant_for: "card_anyway" } : { meant_for, anyway: true };
  booth.line.unshift(inLine({ player, occasion, photo, at, ...insisting }));
  if (!booth.turn) serve();
}

/** The last shot's placement, if a retake would give its card back. In a challenge, players just press again. */
export function retakable(game) {
  const placement = placementOf(game, booth.last?.placement);
  const isOpen = game.phase === "playing" && !booth.turn && placement && !placement.challenge;
  return isOpen ? placement : null;
}

export async function takeAgain() {
  const placement = retakable(status.game);
  if (!placement || !(await act("remove_object", { placement: placement.id }))) return;
  showLast({ player: placement.player, miss: "again" });
}
