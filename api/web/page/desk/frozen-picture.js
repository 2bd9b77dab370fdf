// A still picture on which to tap or box an object, by finger, mouse or keyboard.

import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { t } from "../core/text.js";
import { aiming, evidence, spotMark, spotOf } from "../parts/evidence.js";
import { covering } from "../parts/live-picture.js";

const TAP_PIXELS = 12; // a shorter movement is a tap, not a drag

const between = ([x1, y1], [x2, y2]) => [Math.min(x1, x2), Math.min(y1, y2), Math.abs(x1 - x2), Math.abs(y1 - y2)];

/** Returns the view function. */
export function frozenPicture(hearing) {
  const state = { drag: null, sight: [0.5, 0.5] };

  const handlers = {
    onpointerdown(event) {
      if (event.button !== 0 || !event.isPrimary) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      change(state, { drag: { from: spotOf(event), pixels: [event.clientX, event.clientY], area: null } });
    },
    onpointermove(event) {
      const { drag } = state;
      if (!drag || !event.isPrimary) return;
      const moved = Math.hypot(event.clientX - drag.pixels[0], event.clientY - drag.pixels[1]) > TAP_PIXELS;
      change(drag, { area: moved ? between(drag.from, spotOf(event)) : null });
    },
    onpointerup(event) {
      if (state.drag && event.isPrimary) hearing.point(state.drag.area ?? state.drag.from);
      change(state, { drag: null });
    },
    onpointercancel: () => change(state, { drag: null }),
    onkeydown: aiming(state, hearing.point),
  };

  return () => {
    const { picture, answer, target, choices, spot } = hearing;
    const pending = !answer?.object && target;
    const area = state.drag?.area ?? (pending?.length === 4 && pending);
    return h(
      ".live-picture.pointable.desk-frozen",
      {
        key: picture.id,
        style: { "--shape": picture.size[0] / picture.size[1] },
        tabindex: 0,
        role: "application",
        "aria-label": t("desk.picture"),
        ...handlers,
      },
      h("img", { src: `${picture.url}/picture.jpg`, alt: "", draggable: "false" }),
      answer?.object && !state.drag?.area && outline(answer.object.outline, picture.size),
      evidence(answer, picture.size),
      !answer && choices.map((choice) => h(".desk-choice", { style: covering(choice) })),
      area && h(".desk-box", { style: covering(area) }),
      pending?.length === 2 && spotMark(pending),
      spot && spotMark(spot),
      spotMark(state.sight, "sight"),
    );
  };
}

/** Dims all but the object. */
function outline(points, [width, height]) {
  if (points.length < 3) return null;
  const d = `M${points.join("L")}z`;
  return h(
    "svg.desk-outline",
    { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", "aria-hidden": true },
    h("path.desk-veil", { d: `M0,0H${width}V${height}H0z${d}` }),
    h("path.desk-rim", { d }),
    h("path.desk-line", { d }),
  );
}
