// Choosing the webcam, or a phone's camera app by its address.

import { attempt, get, put, remove } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { recall, remember } from "../core/memory.js";
import { change } from "../core/redraw.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { button } from "./button.js";
import { choice, formOf, textField } from "./fields.js";
import { waiting } from "./frame.js";

/** Turns on the camera that was used last, or else the first, unless one is on. Resolves to whether there is one. */
export async function turnCameraOn() {
  if (status.app.camera.status !== "off") return true;
  const { cameras } = await get("/api/cameras");
  const camera = cameras.find(({ name }) => name === recall("camera")) ?? cameras[0];
  if (camera) await put("/api/camera", { source: camera.source });
  return Boolean(camera);
}

export function chooseCamera() {
  const state = { found: null, address: "", backend: "" };
  const search = () => attempt(async () => change(state, { found: await get("/api/cameras") }));
  const view = (close) => {
    const use = ({ source, name }) =>
      attempt(async () => {
        await put("/api/camera", { source, ...(state.backend && { backend: state.backend }) });
        if (name) remember("camera", name);
        close(true);
      });
    if (!state.found) return waiting(t("camera.searching"));
    const { cameras, backends } = state.found;
    const drivers = [
      { value: "", label: t("camera.any_backend") },
      ...backends.map((value) => ({ value, label: value })),
    ];
    const look = ({ source }) => source === status.app.camera.source && "primary";
    return [
      cameras.length === 0 && h("p", t("camera.none")),
      cameras.map((camera) => button(camera.name, () => use(camera), { icon: "webcam", look: look(camera) })),
      h(
        ".row",
        button(t("camera.search"), search, { icon: "again", look: "small ghost" }),
        status.app.camera.status !== "off" &&
          button(t("camera.turn_off"), () => attempt(() => remove("/api/camera")), { icon: "no", look: "small ghost" }),
      ),
      backends.length > 1 &&
        choice(t("camera.backend"), drivers, state.backend, (backend) => change(state, { backend })),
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
