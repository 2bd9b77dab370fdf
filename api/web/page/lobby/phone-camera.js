// Borrowing a phone as the camera of referee mode or of the review.

import { askForPhoneCamera, onApp, status } from "../core/status.js";
import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { stylesheet } from "../core/router.js";
import { t } from "../core/text.js";
import { button } from "../parts/button.js";
import { invitation, turnPhones } from "./phones.js";

await stylesheet("phones.css", import.meta.url);

/** Calls `onphoto` for each photo that a phone sends. Phones may send only between a press of `button` and `close`. */
export function phoneCamera(purpose, onphoto) {
  let known = status.app.phone_camera.latest?.number;
  let dismiss = null;
  const stop = onApp(({ phone_camera: { latest } }) => {
    if (!latest || latest.number === known) return;
    known = latest.number;
    if (latest.purpose !== purpose) return;
    dismiss?.();
    onphoto(latest);
  });

  function invite() {
    askForPhoneCamera(purpose);
    turnPhones(true);
    const view = (close) => {
      dismiss = close;
      const isThere = status.app.phones.list.some(({ connected }) => connected);
      return h(".stack.centred.invitation", invitation(), h("p", t(isThere ? "lent.ready" : "lent.scan")));
    };
    return dialog({ title: t("lent.open"), view });
  }

  return {
    button: (look) => button(t("lent.open"), invite, { icon: "phone", look }),
    close: () => (stop(), askForPhoneCamera(null)),
  };
}
