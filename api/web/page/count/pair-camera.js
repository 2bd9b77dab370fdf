// The laptop's camera while pairs are shown. It takes the pictures by itself.

import { form, post, Refusal } from "../core/api.js";
import { hasDialog } from "../core/dialog.js";
import { borrowLaptopCamera, laptopCamera } from "../core/own-camera.js";
import { change } from "../core/redraw.js";
import { onGame, status } from "../core/status.js";
import { gamePath, newId } from "../game/actions.js";
import { openShutter } from "../show/shutter.js";
import { stillness } from "../show/stillness.js";

const RETRY_MS = 1500;
const MOST_RETRIES = 2;
const MAY_PASS = ["unread", "blurred"];

/** `problem` says why the last picture could not be processed. */
export const pairCamera = { isLooking: false, problem: null };

/** Runs the camera while the followed game is in its "pairs" stage. Returns the function that stops it. */
export function followPairs() {
  let stopFilming = null;
  const follow = (game) => {
    const isWanted = game?.count?.stage === "pairs";
    if (isWanted) stopFilming ??= film();
    else stopFilming = void stopFilming?.();
  };
  const stop = onGame(follow);
  follow(status.game);
  return () => (stop(), follow(null));
}

function film() {
  const still = stillness();
  const giveBack = borrowLaptopCamera();
  let [retries, timer] = [0, null];

  const onframe = (picture, at) => {
    const isDue = still.see(picture, at);
    if (isDue && !pairCamera.isLooking && !hasDialog() && status.app.model.status === "ready") look();
  };
  const shutter = openShutter(laptopCamera, { isWhole: true, onframe });

  async function look() {
    const [path, player] = [gamePath("pairs"), status.game.count.turn];
    clearTimeout(timer);
    still.take();
    change(pairCamera, { isLooking: true });
    try {
      const { remark } = await post(path, form({ id: newId(), player, at_laptop: true, ...shutter.latest() }));
      retries = MAY_PASS.includes(remark) ? retries + 1 : 0;
      if (retries > 0 && retries <= MOST_RETRIES) timer = setTimeout(still.forget, RETRY_MS);
      pairCamera.problem = null;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      pairCamera.problem = error.code === "pairs_over" ? null : error.message;
      timer = setTimeout(still.forget, RETRY_MS);
    } finally {
      change(pairCamera, { isLooking: false });
    }
  }

  return () => {
    clearTimeout(timer);
    shutter.close();
    giveBack();
  };
}
