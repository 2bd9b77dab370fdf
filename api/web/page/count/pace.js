// The line that fills while a step of the count is on. When it is full, the next step comes.

import { h } from "../core/dom.js";
import { haulOf } from "../game/facts.js";

const STAY_MS = { haul: 2500, sum: 4500, object: 2500, total: 4000, finale: 2000 };
const AN_OBJECT_MS = 450;
const LONGEST_MS = 7000;

/** Taking it off the page stops it. Nothing goes by while the page is hidden. */
export function pace(game, onward) {
  const { beat, step } = game.count;
  const objects = beat.kind === "haul" ? haulOf(game, beat.player).length : 0;
  const duration = Math.min(STAY_MS[beat.kind] + objects * AN_OBJECT_MS, LONGEST_MS);
  const created = (line) => {
    const filling = line.animate({ scale: ["0 1", "1 1"] }, { duration, fill: "forwards" });
    filling.startTime = document.timeline.currentTime; // Chromium may wait for ever to draw a line of no width
    filling.onfinish = async () => {
      if (line.isConnected && !document.hidden) await onward();
      if (line.isConnected) filling.play();
    };
  };
  return h("i.pace", { key: step, created });
}
