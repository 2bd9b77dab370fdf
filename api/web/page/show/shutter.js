// The sharpest of the moments around a press: a key shakes the laptop, and a child never holds still.

const EVERY_MS = 60;
const BEFORE_MS = 200; // any earlier, and the object may not be there yet
const AFTER_MS = 120;
const MOMENTS = Math.ceil((BEFORE_MS + AFTER_MS) / EVERY_MS) + 1;
const LONGEST_SIDE = 720;
const MEASURED_SIDE = 160;
const MIDDLE = 0.6; // of the frame: the room behind is always sharp

/** Keeps the last moments of `camera`, cut to the square that the mirror shows. They are never stored. */
export function openShutter(camera) {
  const moments = Array.from({ length: MOMENTS }, () => ({ canvas: document.createElement("canvas"), at: -Infinity }));
  const timer = setInterval(() => document.hidden || note(), EVERY_MS);

  function note() {
    const { videoWidth: width, videoHeight: height } = camera.video;
    if (!camera.isLive || !width) return;
    const [moment, side] = [moments.shift(), Math.min(width, height)];
    const kept = Math.min(side, LONGEST_SIDE);
    if (moment.canvas.width !== kept) Object.assign(moment.canvas, { width: kept, height: kept });
    const square = [(width - side) / 2, (height - side) / 2, side, side];
    moment.canvas.getContext("2d").drawImage(camera.video, ...square, 0, 0, kept, kept);
    moments.push({ ...moment, at: performance.now() });
  }

  /** A JPEG, or `null` if the camera has no picture. */
  async function take() {
    const pressedAt = performance.now();
    note();
    await new Promise((resolve) => setTimeout(resolve, AFTER_MS));
    const recent = moments.filter(({ at }) => at >= pressedAt - BEFORE_MS).map(({ canvas }) => canvas);
    if (!camera.isLive || !recent.length) return null;
    return jpeg(sharpest(recent));
  }

  return { take, close: () => clearInterval(timer) };
}

export function sharpest(pictures) {
  const scores = pictures.map(sharpness);
  return pictures[scores.lastIndexOf(Math.max(...scores))];
}

/** The energy of the Laplacian, in the middle of the picture. */
function sharpness(picture) {
  const side = MEASURED_SIDE;
  const context = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
  const [from, span] = [(picture.width * (1 - MIDDLE)) / 2, picture.width * MIDDLE];
  context.drawImage(picture, from, from, span, span, 0, 0, side, side);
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
