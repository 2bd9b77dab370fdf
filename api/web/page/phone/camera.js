// Sending a photo. Over plain HTTP a page has no live camera, so the phone's own is opened instead.

import { h } from "../core/dom.js";
import { now } from "../core/status.js";
import { t } from "../core/text.js";
import { purposeOf } from "../game/facts.js";
import { sendPhoto } from "../game/outbox.js";
import { photoButton } from "../parts/button.js";
import { tinted } from "../parts/pawn.js";

/** `isNamed` adds the player's name to the buttons, for a shared phone. */
export function photoSender(game, player, label, { look = "primary big", beside = null, isNamed = false } = {}) {
  const send = (photo, seconds) =>
    sendPhoto(game, { player: player.name, photo, meant_for: purposeOf(game), at: now(), asked_at: now() - seconds });
  const named = (text) => (isNamed ? `${text} · ${player.name}` : text);
  return h(
    ".sender",
    { key: player.name, class: isNamed && "named", style: tinted(player) },
    photoButton(named(label), send, { look, capture: true }),
    h(".row.centred", photoButton(named(t("phone.gallery")), send, { look: "small ghost", icon: "photos" }), beside),
  );
}

export const cameraHint = () => !navigator.mediaDevices && h("p.hint.centred.camera-hint", t("phone.own_camera"));
