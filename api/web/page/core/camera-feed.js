// While the app uses the browser's camera, the host's page sends frames to the watcher, whichever screen it shows.

import { recall } from "./memory.js";
import { OwnCamera } from "./own-camera.js";
import { onApp, status } from "./status.js";

export const BROWSER = "browser";
export const tableCamera = new OwnCamera({ width: { ideal: 1920 }, height: { ideal: 1080 } });

let sender = null;

export function feedTheWatcher() {
  onApp(follow);
  follow(status.app);
}

function follow(app) {
  if (app?.camera?.source !== BROWSER) return stop();
  // Once the server knows the camera's name, there is no fallback: the laptop's own camera would film faces.
  const { name } = app.camera;
  tableCamera.start({ name: name || (recall("own-camera") ?? ""), only: Boolean(name) });
  if (sender) return;
  sender = new Worker(new URL("frame-sender.js", import.meta.url));
  sender.onmessage = ({ data, target }) => (data === "unwanted" ? target === sender && stop() : answer(target));
}

function stop() {
  if (!sender) return;
  sender.terminate();
  sender = null;
  tableCamera.stop();
}

async function answer(worker) {
  const filmed = performance.now() / 1000; // taken first, because encoding and upload times vary
  const frame = tableCamera.isLive ? await createImageBitmap(tableCamera.video).catch(() => null) : null;
  worker.postMessage({ frame, filmed, name: tableCamera.name, trouble: tableCamera.trouble }, frame ? [frame] : []);
}
