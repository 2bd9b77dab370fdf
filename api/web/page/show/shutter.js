// Takes the sharpest frame around a key press, since a key shakes the laptop and a child never holds still. A few
// thumbnails from the last minute go with it, so that the referee can recognise the background.

const EVERY_MS = 60;
const BEFORE_MS = 200; // any earlier, and the object may not be there yet
const AFTER_MS = 120;
const MOMENTS = Math.ceil((BEFORE_MS + AFTER_MS) / EVERY_MS) + 1;
const MOST_HEIGHT = 720;
const MEASURED_SIDE = 160;
const MIDDLE = 0.6; // share of the frame measured for sharpness, since the room around the object is always sharp
const ROOM = { side: 96, kept: 8, everyMs: 6000 };
const ROOM_BEFORE_MS = 5000; // a more recent thumbnail may already show the object
const SETTLING_MS = 500; // a camera's first pictures are dark

/**
 * Buffers the latest frames of `camera` in memory only, cropped to the mirror's square unless `isWhole` is set.
 * `onframe(picture, at)` is called with each frame.
 */
export function openShutter(camera, { isWhole = false, onframe = null } = {}) {
  const moments = Array.from({ length: MOMENTS }, () => ({ canvas: document.createElement("canvas"), at: -Infinity }));
  let room = [];
  let liveSince = null;
  const timer = setInterval(() => document.hidden || note(), EVERY_MS);

  function note() {
    const { videoWidth: width, videoHeight: height } = camera.video;
    if (!camera.isLive || !width) return void ([room, liveSince] = [[], null]);
    const [across, down] = isWhole ? [width, height] : Array(2).fill(Math.min(width, height));
    const [{ canvas }, scale] = [moments.shift(), Math.min(1, MOST_HEIGHT / Math.min(across, down))];
    const size = { width: Math.round(scale * across), height: Math.round(scale * down) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    const shown = [(width - across) / 2, (height - down) / 2, across, down];
    canvas.getContext("2d").drawImage(camera.video, ...shown, 0, 0, size.width, size.height);
    const at = performance.now();
    moments.push({ canvas, at });
    noteRoom({ canvas, at });
    if (at - liveSince >= SETTLING_MS) onframe?.(canvas, at);
  }

  function noteRoom({ canvas, at }) {
    liveSince ??= at;
    if (at - liveSince < SETTLING_MS || at - room.at(-1)?.at < ROOM.everyMs) return;
    room = [...room, { canvas: sideBySide([canvas]), at }].slice(-ROOM.kept);
  }

  /** Resolves to the JPEGs `photo` and, if available, `room`; or to `null` if the camera has no picture. */
  async function take() {
    const pressedAt = performance.now();
    note();
    await new Promise((resolve) => setTimeout(resolve, AFTER_MS));
    return latest(pressedAt);
  }

  /** Like `take`, but returns at once without waiting for later frames. */
  function latest(pressedAt = performance.now()) {
    const recent = moments.filter(({ at }) => at >= pressedAt - BEFORE_MS).map(({ canvas }) => canvas);
    if (!camera.isLive || !recent.length) return null;
    const earlier = room.filter(({ at }) => at < pressedAt - ROOM_BEFORE_MS).map(({ canvas }) => canvas);
    return { photo: jpeg(sharpest(recent)), room: earlier.length ? jpeg(sideBySide(earlier)) : undefined };
  }

  return { take, latest, close: () => clearInterval(timer) };
}

function sideBySide(pictures) {
  const { side } = ROOM;
  const strip = Object.assign(document.createElement("canvas"), { width: side * pictures.length, height: side });
  const context = Object.assign(strip.getContext("2d"), { imageSmoothingQuality: "high" });
  pictures.forEach((picture, rank) => context.drawImage(picture, rank * side, 0, side, side));
  return strip;
}

export function sharpest(pictures) {
  const scores = pictures.map(sharpness);
  return pictures[scores.lastIndexOf(Math.max(...scores))];
}

/** The energy of the Laplacian, in the middle of the picture. */
function sharpness(picture) {
  const side = MEASURED_SIDE;
  const context = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
  const size = [picture.width, picture.height];
  const middle = [...size.map((it) => (it * (1 - MIDDLE)) / 2), ...size.map((it) => it * MIDDLE)];
  context.drawImage(picture, ...middle, 0, 0, side, side);
  const { data } = context.getImageData(0, 0, side, side);
  const green = (x, y) => data[4 * (y * side + x) + 1];
  let energy = 0;
  for (let y = 1; y < side - 1; y++)
    for (let x = 1; x < side - 1; x++)
      energy += (4 * green(x, y) - green(x - 1, y) - green(x + 1, y) - green(x, y - 1) - green(x, y + 1)) ** 2;
  return energy;
}

// Not `toBlob`, which waits for the page to be idle: with a video playing, that can take a second.
function jpeg(canvas) {
  const bytes = Uint8Array.from(atob(canvas.toDataURL("image/jpeg", 0.92).split(",")[1]), (it) => it.charCodeAt(0));
  return new File([bytes], "shot.jpg", { type: "image/jpeg" });
}
