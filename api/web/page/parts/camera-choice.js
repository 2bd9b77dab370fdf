// Choosing the webcam, or a phone's camera app by its address.

import { attempt, get, put, remove } from "../core/api.js";
import { BROWSER, tableCamera } from "../core/camera-feed.js";
import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { recall, remember } from "../core/memory.js";
import { ownCameras } from "../core/own-camera.js";
import { change } from "../core/redraw.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { button } from "./button.js";
import { choice, formOf, textField } from "./fields.js";
import { waiting } from "./frame.js";

const GIVEN = "given";

/**
 * Turns on a camera unless one is on: the one that the server was started with or last used, or else the browser's.
 * Resolves to whether there is a camera.
 */
export async function turnCameraOn() {
  if (status.app.camera.status !== "off") return true;
  const { cameras, last } = await get("/api/cameras");
  const camera =
    cameras.find(({ name }) => name === recall("camera")) ??
    cameras.find(({ source }) => [GIVEN, last].includes(source));
  if (camera) await put("/api/camera", { source: camera.source });
  else if ((await ownCameras()).length) await put("/api/camera/browser", { name: "" });
  else return false;
  return true;
}

export function chooseCamera() {
  const state = { found: null, own: [], address: "", backend: "" };
  const search = () =>
    attempt(async () => change(state, { own: await ownCameras(), found: await get("/api/cameras") }));
  const view = (close) => {
    const use = ({ source, name }) =>
      attempt(async () => {
        await put("/api/camera", { source, ...(state.backend && { backend: state.backend }) });
        if (name) remember("camera", name);
        close(true);
      });
    const useOwn = (name) =>
      attempt(async () => {
        await put("/api/camera/browser", { name });
        remember("camera", null);
        remember("own-camera", name);
        if (tableCamera.trouble) tableCamera.retry();
        close(true);
      });
    if (!state.found) return waiting(t("camera.searching"));
    const { cameras, backends } = state.found;
    const drivers = [
      { value: "", label: t("camera.any_backend") },
      ...backends.map((value) => ({ value, label: value })),
    ];
    const look = ({ source }) => source === status.app.camera.source && "primary";
    const direct = (camera) => button(camera.name, () => use(camera), { icon: "webcam", look: look(camera) });
    const own = ({ label }) => {
      const isOn = status.app.camera.source === BROWSER && status.app.camera.name === label;
      return button(label || t("camera.own"), () => useOwn(label), { icon: "webcam", look: isOn && "primary" });
    };
    const webcams = cameras.filter(({ source }) => source !== GIVEN);
    const withoutBrowser = [
      webcams.map(direct),
      backends.length > 1 &&
        choice(t("camera.backend"), drivers, state.backend, (backend) => change(state, { backend })),
    ];
    return [
      cameras.length + state.own.length === 0 && h("p", t("camera.none")),
      cameras.filter(({ source }) => source === GIVEN).map(direct),
      state.own.map(own),
      state.own.length && webcams.length
        ? h("details", { open: webcams.some(look) }, h("summary", t("camera.direct")), h(".stack", withoutBrowser))
        : withoutBrowser,
      h(
        ".row",
        button(t("camera.search"), search, { icon: "again", look: "small ghost" }),
        status.app.camera.status !== "off" &&
          button(t("camera.turn_off"), () => attempt(() => remove("/api/camera")), { icon: "no", look: "small ghost" }),
      ),
      formOf(
        () => use({ source: state.address.trim() }),
        textField(t("camera.address"), state.address, (address) => change(state, { address }), {
          required: true,
          inputmode: "url",
        }),
        h(".actions", h("p.hint", t("camera.address_hint")), button(t("camera.connect"), null)),
      ),
    ];
  };
  search();
  return dialog({ title: t("camera.choose"), view });
}
