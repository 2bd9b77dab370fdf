// A camera that this browser opens. It reports why it has no picture, and reconnects by itself when it can.

import { recall } from "./memory.js";
import { change } from "./redraw.js";

const RETRY_MS = 3000;
const ASKING_MS = 1500; // a camera that already has permission has usually opened by then
const TROUBLES = {
  NotAllowedError: "refused",
  SecurityError: "refused",
  NotFoundError: "missing",
  OverconstrainedError: "missing",
};

/** Lists the cameras. Their labels are empty until the user has granted camera permission. */
export async function ownCameras() {
  const devices = (await navigator.mediaDevices?.enumerateDevices().catch(() => [])) ?? [];
  return devices.filter(({ kind }) => kind === "videoinput");
}

export class OwnCamera {
  /** `null`, "asking", "refused", "busy", "missing" or "frozen". Its message is error.browser_camera_<trouble>. */
  trouble = null;
  stream = null;
  name = "";
  /** This element is never attached to the document, so it keeps playing when the screen changes. */
  video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  #wish = null;
  #opening = null;
  #timer = null;

  constructor(constraints) {
    this.constraints = constraints;
    const retry = () => this.trouble && this.trouble !== "asking" && this.retry();
    navigator.mediaDevices?.addEventListener("devicechange", retry);
    navigator.permissions?.query({ name: "camera" }).then(
      (permission) => (this.permission = Object.assign(permission, { onchange: retry })),
      () => {}, // without this permission query, the user has to press Retry
    );
  }

  get isLive() {
    return Boolean(this.stream) && !this.trouble;
  }

  /** Opens the camera called `name`, falling back to any unless `only` is set. Resolves to whether it has a picture. */
  start({ name = "", only = false } = {}) {
    if (this.#wish && [this.#wish.name, this.name].includes(name) && (!only || [name, ""].includes(this.name))) {
      Object.assign(this.#wish, { name, only });
      return this.#opening.then(() => this.isLive);
    }
    this.#wish = { name, only };
    return this.retry();
  }

  retry() {
    if (!this.#wish) return Promise.resolve(false);
    this.#release();
    this.#wish = { ...this.#wish };
    return (this.#opening = this.#open(this.#wish));
  }

  stop() {
    this.#wish = null;
    this.#release();
    change(this, { trouble: null, name: "" });
  }

  #release() {
    clearTimeout(this.#timer);
    stopped(this.stream);
    this.stream = this.video.srcObject = null;
  }

  async #open(wish) {
    const isWanted = () => this.#wish === wish;
    this.#timer = setTimeout(() => {
      if (!this.trouble && this.permission?.state !== "granted") change(this, { trouble: "asking" });
    }, ASKING_MS);
    let stream = null;
    try {
      stream = await this.#streamOf(wish);
      if (!isWanted()) return stopped(stream);
      this.stream = this.video.srcObject = stream;
      this.trouble = "frozen"; // until the first frame arrives
      await this.video.play();
    } catch (error) {
      if (isWanted()) this.#fail(TROUBLES[error.name] ?? "busy");
      return false;
    }
    if (!isWanted()) return false;
    clearTimeout(this.#timer);
    const [track] = stream.getVideoTracks();
    track.onended = () => isWanted() && this.retry();
    // A paused video still shows its last picture. Safari may pause one whose window is minimised.
    const check = () => isWanted() && change(this, { trouble: track.muted || this.video.paused ? "frozen" : null });
    track.onmute = track.onunmute = this.video.onplaying = check;
    this.video.onpause = () => {
      check();
      if (isWanted()) this.#resume();
    };
    change(this, { trouble: null, name: track.label });
    return true;
  }

  #resume() {
    clearTimeout(this.#timer);
    this.video.play().catch(() => this.stream && (this.#timer = setTimeout(() => this.#resume(), RETRY_MS)));
  }

  #fail(trouble) {
    this.#release();
    // No event reports that a busy camera has become free, so poll.
    if (trouble === "busy") this.#timer = setTimeout(() => this.retry(), RETRY_MS);
    change(this, { trouble });
  }

  // Selects by name, as some browsers change device ids on every visit. Names are empty until permission is granted.
  async #streamOf({ name, only }) {
    const missing = new DOMException("", "NotFoundError");
    if (!navigator.mediaDevices) throw missing;
    const open = (device) =>
      navigator.mediaDevices.getUserMedia({
        video: { ...this.constraints, ...(device && { deviceId: { exact: device.deviceId } }) },
      });
    let devices = await ownCameras();
    if (name && devices.every(({ label }) => !label)) {
      const any = await open();
      devices = await ownCameras();
      if (any.getVideoTracks()[0].label === name) return any;
      stopped(any);
    }
    const device = name && devices.find(({ label }) => label === name);
    if (name && only && !device) throw missing;
    return open(device);
  }
}

function stopped(stream) {
  for (const track of stream?.getTracks() ?? []) track.stop();
  return false;
}

/** The camera that faces the players. */
export const laptopCamera = new OwnCamera({ width: { ideal: 1280 }, height: { ideal: 720 }, facingMode: "user" });

export const openOwnCamera = () => laptopCamera.start({ name: recall("laptop-camera") ?? "" });

let borrowers = 0;

/** Keeps the laptop's camera open. Returns the function that releases it. */
export function borrowLaptopCamera() {
  borrowers++;
  openOwnCamera();
  return () => --borrowers || laptopCamera.stop();
}
