// Referee mode borrows the webcam, and gives it back to the game.

import { attempt } from "../core/api.js";
import { status } from "../core/status.js";
import { chooseCamera, turnCameraOn } from "../parts/camera-choice.js";

/** `keepalive` lets the request complete even while the tab is closing. */
function send(method, path, body) {
  const json = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return fetch(path, { method, keepalive: true, ...json }).catch(() => {});
}

export const isCameraOn = () => status.app.camera.status !== "off";

/** Whether an object shown to the webcam would be scored. */
export const isGameFilmed = () => Boolean(status.game?.webcam) && ["playing", "challenge"].includes(status.game.phase);

export function borrowWebcam() {
  let turnedOn = false;
  // The resume request waits for the pause request. Otherwise a quick visit could leave the camera paused.
  let sent = Promise.resolve();
  const pause = () => (sent = send("PUT", "/api/camera/paused", { paused: true }));
  const giveBack = () => {
    send("PUT", "/api/camera/paused", { paused: false });
    if (turnedOn && !isGameFilmed()) send("DELETE", "/api/camera");
  };
  addEventListener("pagehide", giveBack);
  addEventListener("pageshow", pause);
  pause();
  return {
    // A camera starts unpaused, so it is paused again after being turned on or changed.
    turnOn: () => attempt(async () => (turnedOn = (await turnCameraOn()) || (await chooseCamera())) && pause()),
    choose: async () => (await chooseCamera()) && pause(),
    close() {
      removeEventListener("pagehide", giveBack);
      removeEventListener("pageshow", pause);
      sent.then(giveBack);
    },
  };
}
