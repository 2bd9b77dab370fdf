// The webcam's picture. Frames are fetched one after the other, so a slow page never falls behind the table.

import { tableCamera } from "../core/camera-feed.js";
import { h } from "../core/dom.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { button } from "./button.js";
import { waiting } from "./frame.js";
import { icon } from "./icons.js";

const FRAME_MS = 125;
const WIDTHS = [640, 960, 1280];

let lastFrame = null;

/** Whether the picture in the camera set-up panel is overlaid with the watcher's decisions. */
export const decisions = { shown: false };

/** The box has exactly the picture's shape, so `overlays` can be placed in percentages of it. */
export function livePicture(...overlays) {
  const { status: state, size, problem } = status.app.camera;
  const message =
    state === "starting" && !problem
      ? waiting(t("camera.starting"))
      : [icon("webcam"), h("p", problem ?? t("camera.off")), retryButton(tableCamera)];
  return h(
    ".live-picture",
    { style: { "--shape": size ? size[0] / size[1] : 16 / 9 } },
    h("canvas", { created: film, role: "img", "aria-label": t("camera.picture") }),
    hasPicture() ? overlays : h(".no-picture", { role: "status" }, message),
  );
}

/** A Retry button, shown only if this browser could not open `camera`. */
export const retryButton = (camera) =>
  camera.trouble && camera.trouble !== "asking" && button(t("page.retry"), () => camera.retry(), { look: "small" });

export const hasPicture = () => ["live", "ended"].includes(status.app.camera?.status);

/** The style of something that covers `[x, y, width, height]`, in fractions of the picture. */
export function covering([x, y, width, height]) {
  return { left: `${100 * x}%`, top: `${100 * y}%`, width: `${100 * width}%`, height: `${100 * height}%` };
}

async function film(canvas) {
  if (lastFrame && hasPicture()) paint(canvas, lastFrame); // avoids a blank flash when the screen changes
  while (canvas.isConnected) {
    const pause = new Promise((resolve) => setTimeout(resolve, FRAME_MS));
    // A failed frame is ignored, since the next may succeed.
    if (hasPicture() && status.isOnline && !document.hidden) await showFrame(canvas).catch(() => {});
    await pause;
  }
}

async function showFrame(canvas) {
  const width = WIDTHS.find((width) => width >= canvas.clientWidth * devicePixelRatio * 0.8) ?? WIDTHS.at(-1);
  const overlay = decisions.shown && canvas.closest(".camera-panel") ? "&overlay=true" : "";
  const response = await fetch(`/api/camera/frame.jpg?width=${width}${overlay}`, { cache: "no-store" });
  if (response.status !== 200) return;
  const frame = await createImageBitmap(await response.blob());
  lastFrame?.close();
  lastFrame = frame;
  paint(canvas, frame);
}

function paint(canvas, frame) {
  if (canvas.width !== frame.width || canvas.height !== frame.height)
    Object.assign(canvas, { width: frame.width, height: frame.height });
  canvas.getContext("2d").drawImage(frame, 0, 0);
  canvas.dataset.shown = "";
}
