// What the laptop's camera sees, and over it whose turn it is and what became of the last shot.

import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { remember } from "../core/memory.js";
import { laptopCamera, openOwnCamera, ownCameras } from "../core/own-camera.js";
import { listed, t } from "../core/text.js";
import { placementOf, playerOf, standing } from "../game/facts.js";
import { button } from "../parts/button.js";
import { waiting } from "../parts/frame.js";
import { icon } from "../parts/icons.js";
import { retryButton } from "../parts/live-picture.js";
import { objectPicture } from "../parts/object.js";
import { pawn, playerTag, tinted } from "../parts/pawn.js";
import { verdictStamp } from "../parts/verdict.js";
import { booth, isInLine, keepAnyway, mayShow, missText, press, retakable, takeAgain } from "./booth.js";
import { keyCap, keyName, keysOf } from "./keys.js";

/** The camera's preview, square like the shots. It fills the space that its parent gives. */
export const mirror = (...overlays) => shaped(1, h(".aim"), overlays);

/** The camera's uncropped preview, for a card and an object side by side. */
export const wholeMirror = (...overlays) =>
  shaped(laptopCamera.video.videoWidth / laptopCamera.video.videoHeight || 16 / 9, overlays);

function shaped(shape, ...overlays) {
  const { isLive, stream, trouble } = laptopCamera;
  const created = (video) => Object.assign(video, { muted: true, srcObject: stream });
  const message = trouble
    ? [icon("webcam"), h("p", t(`error.browser_camera_${trouble}`)), retryButton(laptopCamera)]
    : waiting(t("camera.starting"));
  return h(
    ".picture-room.mirror-room",
    h(
      ".live-picture.mirror",
      { style: { "--shape": shape }, role: "group", "aria-label": t("show.mirror") },
      isLive
        ? [h("video", { key: stream.id, created, autoplay: true, playsinline: true }), overlays]
        : h(".no-picture", { role: "status" }, message),
    ),
  );
}

export function boothMirror(game) {
  const { turn, line, last } = booth;
  return mirror(
    last?.isShown && (last.miss ? missed(game, last) : taken(game, last)),
    turn?.isCalled && caption(game, turn, "called", t("show.your_turn", { player: turn.player })),
    turn?.isLooking && [h(".flash"), caption(game, turn, "looking", `${turn.player} · ${t("show.looking")}`)],
    line.length > 0 && h("p.in-line", t("show.next", { players: listed(line.map(({ player }) => player)) })),
    retakable(game) &&
      button(t("show.again"), takeAgain, { look: "small retake", icon: "again", "aria-keyshortcuts": "Backspace" }),
  );
}

function caption(game, { player: name }, look, text, ...extras) {
  const player = playerOf(game, name);
  return h(".caption", { class: look, style: tinted(player), role: "status" }, pawn(player), h("p", text), extras);
}

function missed(game, last) {
  const anyway =
    last.photo &&
    button(t(last.miss === "just_over" ? "show.for_my_card" : "show.anyway"), keepAnyway, { look: "small" });
  return caption(game, last, "missed", missText(last), anyway);
}

function taken(game, last) {
  const placement = placementOf(game, last.placement);
  if (!placement) return null;
  const { outcome, label } = standing(placement) ?? { outcome: "waiting", label: t("show.noted") };
  return h(
    ".shot",
    { key: placement.id, style: tinted(playerOf(game, placement.player)), role: "status" },
    objectPicture(placement, { large: true }),
    placement.secret ? h("b.noted", label) : verdictStamp(outcome, label),
  );
}

/** An on-screen button that acts as a player's key. With `named`, it shows the player's name. */
export function keyButton(game, player, { named = false } = {}) {
  const { name } = player;
  const key = keysOf(game.players).get(name);
  return h(
    "button.button.key-button",
    {
      key: name,
      type: "button",
      style: tinted(player),
      disabled: !laptopCamera.isLive || !mayShow(game, name),
      "aria-busy": isInLine(name),
      "aria-label": t("show.press_of", { player: name }),
      "aria-keyshortcuts": keyName(key),
      onclick: () => press(name),
    },
    keyCap(key),
    named ? playerTag(player) : h("span", t("show.press")),
  );
}

export function keyButtons(game) {
  const named = game.players.length > 1;
  return h(
    ".key-buttons",
    game.players.map((player) => keyButton(game, player, { named })),
  );
}

export async function chooseOwnCamera() {
  const cameras = (await ownCameras()).filter(({ label }) => label);
  const view = (close) =>
    cameras.length
      ? cameras.map(({ label }) =>
          button(label, () => close(label), { icon: "webcam", look: label === laptopCamera.name && "primary" }),
        )
      : h("p", t(`error.browser_camera_${laptopCamera.trouble ?? "missing"}`));
  const name = await dialog({ title: t("camera.choose"), view });
  if (!name) return;
  remember("laptop-camera", name);
  openOwnCamera();
}
