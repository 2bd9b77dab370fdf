// Waiting for an object, or its card, to be shown to the webcam.

import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { onGame, status } from "../core/status.js";
import { t } from "../core/text.js";
import { button } from "../parts/button.js";
import { waiting } from "../parts/frame.js";
import { livePicture } from "../parts/live-picture.js";
import { awaitShowing } from "./actions.js";

/** `what` is "object" or "card". */
export async function showToWebcam(placement, what) {
  if (!(await awaitShowing(placement, what))) return;
  let finish = null;
  const view = (close) => {
    finish = close;
    return [
      livePicture(),
      waiting(t(`showing.${what}_hint`)),
      h(
        ".actions",
        button(t("page.cancel"), () => close()),
      ),
    ];
  };
  const stop = onGame((game) => !game?.showing && finish?.());
  await dialog({ title: t(`showing.${what}`), view });
  stop();
  if (status.game?.showing) await awaitShowing(null);
}
