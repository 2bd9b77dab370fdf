// Downloads every neural network in advance, for a game somewhere with no internet.

import { attempt, post } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { button } from "../parts/button.js";
import { notice, progress } from "../parts/frame.js";

export function offerOfflinePlay() {
  const state = { isAsked: false };
  const download = () => attempt(async () => change(state, { isAsked: Boolean(await post("/api/model/prepare")) }));
  const view = (close) => {
    const { model } = status.app;
    const done = button(t("page.done"), () => close(), { look: model.works_offline ? "primary" : "ghost" });
    if (model.works_offline) return [h("p", { role: "status" }, t("offline.ready")), h(".actions", done)];
    const parts = [model, ...(model.networks ?? [])];
    const failed = parts.find((part) => part.status === "failed");
    const coming = parts.find((part) => part.status === "preparing");
    return [
      h("p", t("offline.about")),
      failed && notice(failed.text, { problem: true }),
      coming && h("p", { role: "status" }, coming.text, " ", progress(coming.fraction, coming.text)),
      h(
        ".actions",
        done,
        (failed || !state.isAsked) && button(t("offline.download"), download, { look: "primary", icon: "download" }),
      ),
    ];
  };
  return dialog({ title: t("offline.title"), view });
}
