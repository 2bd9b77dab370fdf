// A plea: the object is shown to the laptop once more.

import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { borrowLaptopCamera, laptopCamera } from "../core/own-camera.js";
import { change } from "../core/redraw.js";
import { t } from "../core/text.js";
import { newId } from "../game/actions.js";
import { button } from "../parts/button.js";
import { missText, sendShot } from "./booth.js";
import { mirror } from "./mirror.js";
import { openShutter } from "./shutter.js";

export async function showToLaptop({ id: placement, player }, name) {
  const state = { isLooking: false, miss: null };
  const shutter = openShutter(laptopCamera);
  const giveBack = borrowLaptopCamera();
  const view = (close) => {
    const take = async () => {
      if (state.isLooking) return;
      change(state, { isLooking: true, miss: null });
      const shot = await shutter.take();
      const answer = shot && (await sendShot({ id: newId(), ...shot, placement, name }));
      change(state, { isLooking: false, miss: answer?.miss });
      if (answer && !answer.miss) close();
    };
    const text = state.miss ? missText({ ...state, player }) : t(state.isLooking ? "show.looking" : "show.aim");
    return [
      mirror(h("p.in-line", { role: "status" }, text)),
      h(".actions", button(t("show.take"), take, { look: "primary", icon: "camera", autofocus: true })),
    ];
  };
  await dialog({ title: t("showing.object"), view });
  shutter.close();
  giveBack();
}
