// A worker that requests frames from its page and uploads them, one at a time. A hidden tab's own timers and canvases
// are throttled to once a second or once a minute; a worker's are not.

const FRAME_MS = 100;
const IDLE_MS = 500;
const TIMEOUT_MS = 10_000;
const QUALITY = 0.85;

const page = crypto.randomUUID();
const canvas = new OffscreenCanvas(1, 1);

onmessage = async ({ data }) => {
  const started = performance.now();
  const state = await send(data).catch(() => "unreachable"); // the app may be restarting
  const pause = state === "taken" && data.frame ? FRAME_MS : IDLE_MS;
  if (state === "unwanted") postMessage(state);
  else setTimeout(() => postMessage("next"), started + pause - performance.now());
};
postMessage("next");

async function send({ frame, filmed, name, trouble }) {
  if (!frame && !trouble) return "starting";
  const body = new FormData();
  body.append("page", page);
  body.append("name", name.slice(0, 200));
  if (frame) {
    body.append("filmed", filmed);
    body.append("frame", await jpeg(frame), "frame.jpg");
  } else body.append("trouble", trouble);
  const response = await fetch("/api/camera/feed", { method: "POST", body, signal: AbortSignal.timeout(TIMEOUT_MS) });
  return (await response.json()).feed;
}

function jpeg(frame) {
  if (canvas.width !== frame.width || canvas.height !== frame.height)
    Object.assign(canvas, { width: frame.width, height: frame.height });
  canvas.getContext("2d", { alpha: false }).drawImage(frame, 0, 0);
  frame.close();
  return canvas.convertToBlob({ type: "image/jpeg", quality: QUALITY });
}
