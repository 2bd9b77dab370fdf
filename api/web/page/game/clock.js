// The countdown, the hourglass and a hunt's clock, on the server's clock.

import { redraw } from "../core/redraw.js";
import { play } from "../core/sound.js";
import { now, status } from "../core/status.js";

const TICK_MS = 100;
const LAST_SECONDS = 5;

/** The seconds left in the hourglass, or `null` if the app's hourglass has not been started. */
export function sandLeft(challenge) {
  return challenge.deadline === null ? challenge.seconds_left : Math.max(0, challenge.deadline - now());
}

/** The seconds that a hunt has left. Its clock is paused while `deadline` is null. */
export const huntLeft = ({ hunt }) => sandLeft(hunt);

/** Formats seconds like "2:05". */
export const clockFace = (seconds) =>
  `${Math.floor(Math.ceil(seconds) / 60)}:${String(Math.ceil(seconds) % 60).padStart(2, "0")}`;

export const countdownLeft = (game) =>
  game.phase === "ready" && game.starts_at ? Math.max(0, game.starts_at - now()) : null;

/** Redraws while any clock runs, and plays a tick in its last seconds. Returns the function that stops it. */
export function keepTime() {
  let ticked = null;
  const timer = setInterval(() => {
    const { game } = status;
    const sand = game?.challenge ?? game?.hunt;
    const left = sand?.deadline ? sandLeft(sand) : game && countdownLeft(game);
    if (left == null) return;
    const second = Math.ceil(left);
    if (second !== ticked && second > 0 && second <= LAST_SECONDS) play("tick");
    ticked = second;
    redraw();
  }, TICK_MS);
  return () => clearInterval(timer);
}
