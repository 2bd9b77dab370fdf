// Draws a verdict's evidence over its picture, and lets a player point at a spot in the picture.

import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";

const STEP = 0.025;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const within = (share) => Math.min(1, Math.max(0, share));

/** Outlines the words that were read, or the patches of a colour. It scales like `object-fit: contain`. */
export function evidence(verdict, size) {
  const outlines = verdict?.traits.flatMap((trait) => trait.outlines ?? []) ?? [];
  const d = outlines.map((points) => `M${points.join("L")}z`).join("");
  return (
    outlines.length > 0 &&
    h(
      "svg.evidence",
      { viewBox: `0 0 ${size[0]} ${size[1]}`, "aria-hidden": true },
      h("path.evidence-rim", { d }),
      h("path.evidence-line", { d }),
    )
  );
}

/** Whether some trait sits at a place on the object, such as a stripe or a handle. */
export const isPointable = (verdict) => Boolean(verdict?.traits.some(({ pointable }) => pointable));

export const spotMark = ([x, y], look) =>
  h(".spot", { class: look, style: { left: `${100 * x}%`, top: `${100 * y}%` } });

/** The pointer's position, in fractions of the element that has the event listener. */
export function spotOf({ currentTarget, clientX, clientY }) {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  return [within((clientX - left) / width), within((clientY - top) / height)];
}

/** A key handler: the arrows move `state.sight`, and Enter or Space points there. */
export const aiming = (state, onpoint) => (event) => {
  const arrow = ARROWS[event.key];
  if (arrow) change(state, { sight: state.sight.map((share, axis) => within(share + STEP * arrow[axis])) });
  else if (event.key === "Enter" || event.key === " ") onpoint(state.sight);
  else return;
  event.preventDefault();
};
