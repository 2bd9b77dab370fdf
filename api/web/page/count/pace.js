// The progress bar of a step of the count. When it is full, the count moves to the next step.

import { h } from "../core/dom.js";
import { haulOf } from "../game/facts.js";

const STAY_MS = { haul: 2500, sum: 4500, object: 2500, total: 4000, finale: 2000 };
const AN_OBJECT_MS = 450;
const LONGEST_MS = 7000;

/** Removing the bar from the page stops it. The count does not advance while the page is hidden. */
export function pace(game, onward) {
  const { beat, step } = game.count;
  const objects = beat.kind === "haul" ? haulOf(game, beat.player).length : 0;
  const duration = Math.min(STAY_MS[beat.kind] + objects * AN_OBJECT_MS, LONGEST_MS);
  const created = (line) => {
    const filling = line.animate({ scale: ["0 1", "1 1"] }, { duration, fill: "forwards" });
    // Start explicitly: Chromium may never start the animation of an element with no width.
    filling.startTime = document.timeline.currentTime;
    filling.onfinish = async () => {
      if (line.isConnected && !document.hidden) await onward();
      if (line.isConnected) filling.play();
    };
  };
  return h("i.pace", { key: step, created });
}
