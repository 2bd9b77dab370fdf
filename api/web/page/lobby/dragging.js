// Moving and resizing a box, [x, y, width, height] in fractions of a live picture, by pointer or by the arrow keys.

export const CORNERS = ["nw", "ne", "sw", "se"];
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const KEY_STEP = 0.02;
const SMALLEST = 0.08;

let drag = null;

export const clamped = (value, low, high) => Math.min(Math.max(value, low), high);

/** The handlers of an element that moves `box`, or with `corner` resizes it. */
export function draggable(box, corner, { onmove, ondrop }) {
  const follow = ({ clientX, clientY }) =>
    shifted(drag.box, corner, (clientX - drag.x) / drag.picture.width, (clientY - drag.y) / drag.picture.height);
  return {
    onpointerdown({ currentTarget, pointerId, clientX, clientY }) {
      currentTarget.setPointerCapture(pointerId);
      drag = {
        box,
        latest: box,
        x: clientX,
        y: clientY,
        picture: currentTarget.closest(".live-picture").getBoundingClientRect(),
      };
    },
    onpointermove(event) {
      if (!drag) return;
      drag.latest = follow(event);
      onmove(drag.latest);
    },
    onlostpointercapture() {
      if (drag && drag.latest !== drag.box) ondrop(drag.latest);
      drag = null;
    },
    onkeydown(event) {
      if (!Object.hasOwn(ARROWS, event.key)) return;
      event.preventDefault();
      ondrop(shifted(box, corner, ...ARROWS[event.key].map((sign) => sign * KEY_STEP)));
    },
  };
}

function shifted([x, y, width, height], corner, dx, dy) {
  if (!corner) return [clamped(x + dx, 0, 1 - width), clamped(y + dy, 0, 1 - height), width, height];
  const [left, right] = stretched(x, x + width, dx, corner.includes("w"));
  const [top, bottom] = stretched(y, y + height, dy, corner.includes("n"));
  return [left, top, right - left, bottom - top];
}

function stretched(start, end, by, atStart) {
  return atStart ? [clamped(start + by, 0, end - SMALLEST), end] : [start, clamped(end + by, start + SMALLEST, 1)];
}
