// The camera set-up: mounting it, dividing the table into zones, and testing it with one object.

import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { button } from "../parts/button.js";
import { chooseCamera } from "../parts/camera-choice.js";
import { cardChip } from "../parts/card.js";
import { mountingSketch } from "../parts/drawings.js";
import { notice, waiting } from "../parts/frame.js";
import { covering, decisions, hasPicture, livePicture } from "../parts/live-picture.js";
import { objectPicture } from "../parts/object.js";
import { playerTag } from "../parts/pawn.js";
import { verdictMark } from "../parts/verdict.js";
import { openZoneEditor } from "./zones.js";

const IS_MAC = navigator.userAgent.includes("Macintosh");

export function openCameraPanel() {
  const zones = openZoneEditor();
  const earlierDrop = status.app.camera.test_drop?.number;
  return (game) => {
    const { test_drop: latest } = status.app.camera;
    const drop = game.phase === "ready" && latest?.number !== earlierDrop && latest;
    return h(
      ".camera-panel",
      h(
        ".preview",
        h(
          ".picture-room",
          livePicture(zones.overlay(game), drop && h(".dropped", { key: drop.number, style: covering(drop.area) })),
        ),
        cameraAdvice(),
        h(
          ".row",
          button(t("camera.choose"), chooseCamera, { look: hasPicture() ? "small" : "small primary", icon: "webcam" }),
          hasPicture() && zones.tools(game),
        ),
        hasPicture() && troubleTools(),
      ),
      h(
        "ol.panel.guide",
        h(
          "li",
          mountingSketch(),
          h("h2", t("lobby.mount")),
          h("p", t("lobby.mount_text")),
          IS_MAC && h("p.hint", t("lobby.mac_effects")),
        ),
        h("li", h("h2", t("lobby.zones")), h("p", t("lobby.zones_text"))),
        game.phase === "ready" &&
          h("li", h("h2", t("lobby.try")), h(".test-drop", { "aria-live": "polite" }, testDrop(game, drop))),
      ),
    );
  };
}

export function cameraDialog() {
  const panel = openCameraPanel();
  return dialog({ title: t("table.camera_and_zones"), wide: true, view: () => status.game && panel(status.game) });
}

export function cameraAdvice() {
  return status.app.camera.advice.map(({ code, text }) => h("div", { key: code }, notice(text, { icon: "bulb" })));
}

function troubleTools() {
  const toggle = () => change(decisions, { shown: !decisions.shown });
  return h(
    ".row",
    button(t(decisions.shown ? "camera.hide_decisions" : "camera.show_decisions"), toggle, { look: "small" }),
    button(t("camera.save_minute"), "/api/camera/last-minute.mp4", { look: "small", icon: "download", download: true }),
  );
}

function testDrop(game, drop) {
  if (!drop) return h("p", t(game.cards === "paper" ? "lobby.try_paper" : "lobby.try_text"));
  const owner = game.players[drop.seat];
  return [
    objectPicture(drop),
    h(
      "div",
      h("p.seen", verdictMark("yes"), drop.name ? t("lobby.seen_as", { name: drop.name }) : t("lobby.seen")),
      h("p.row", owner ? playerTag(owner) : t("lobby.no_zone"), drop.card && cardChip({ text: drop.card })),
      !drop.name && status.app.model.status === "ready" && waiting(t("outcome.waiting")),
    ),
  ];
}
