// Notices about damaged files that the app has set aside and is running without.

import { change } from "../core/redraw.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { iconButton } from "../parts/button.js";
import { notice } from "../parts/frame.js";

const state = { read: [] };

export function setAside() {
  const told = (sentence) =>
    notice(
      sentence,
      { problem: true },
      iconButton("no", t("page.close"), () => change(state, { read: [...state.read, sentence] }), {
        look: "small ghost",
      }),
    );
  return status.app.set_aside.filter((sentence) => !state.read.includes(sentence)).map(told);
}
