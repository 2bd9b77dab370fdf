// Lets the user draw a box around an object that the referee missed or cropped badly.

import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { t } from "../core/text.js";
import { clamped, CORNERS, draggable } from "../lobby/dragging.js";
import { button } from "../parts/button.js";
import { covering } from "../parts/live-picture.js";

const FIRST_WIDTH = 0.18;

/** Resolves to `[x, y, width, height]` in fractions of the photo, or to `undefined`. `box` is in its pixels. */
export function frameObject(photo, box = null) {
  const shape = photo.size[0] / photo.size[1];
  const [width, height] = [FIRST_WIDTH / Math.min(1, shape), FIRST_WIDTH * Math.max(1, shape)].map((side) =>
    Math.min(side, 0.8),
  );
  const state = {
    area: box
      ? box.map((side, index) => side / photo.size[index % 2])
      : [(1 - width) / 2, (1 - height) / 2, width, height],
  };
  const move = (area) => change(state, { area });
  const handlers = (corner) => draggable(state.area, corner, { onmove: move, ondrop: move });
  const centre = ({ currentTarget, clientX, clientY }) => {
    const picture = currentTarget.getBoundingClientRect();
    const [, , across, down] = state.area;
    const [x, y] = [
      (clientX - picture.left) / picture.width - across / 2,
      (clientY - picture.top) / picture.height - down / 2,
    ];
    move([clamped(x, 0, 1 - across), clamped(y, 0, 1 - down), across, down]);
  };
  const view = (close) => [
    h(
      ".live-picture.review-framing",
      { style: { "--shape": shape } },
      h("img", { src: photo.picture, alt: photo.name, draggable: "false", onclick: centre }),
      h(
        ".review-frame",
        { style: covering(state.area) },
        h(".review-grip", {
          tabindex: 0,
          role: "application",
          "aria-label": t("review.move_frame"),
          ...handlers(null),
        }),
        CORNERS.map((corner) =>
          h(".review-corner", {
            class: corner,
            tabindex: 0,
            role: "application",
            "aria-label": t("review.size_frame"),
            ...handlers(corner),
          }),
        ),
      ),
    ),
    h(
      ".actions",
      h("p.hint", t("review.frame_hint")),
      button(t("page.done"), () => close(state.area.map((share) => clamped(share, 0, 1))), {
        look: "primary",
        icon: "yes",
      }),
    ),
  ];
  return dialog({ title: t("review.where"), view, wide: true });
}

/** A part of a photo, `[x, y, width, height]` in its pixels. */
export function cutOut(photo, frame, label = "") {
  const [x, y, width, height] = frame;
  const side = Math.max(width, height);
  const square = [x - (side - width) / 2, y - (side - height) / 2, side, side];
  const picture = h("image", {
    href: photo.picture,
    width: photo.size[0],
    height: photo.size[1],
    preserveAspectRatio: "none",
  });
  return h("svg.review-cut", { viewBox: square.join(" "), role: "img", "aria-label": label }, picture);
}
