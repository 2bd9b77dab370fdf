// Sending a photo. Over plain HTTP a page has no live camera, so the phone's own is opened instead.

import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { newId, sendPicture } from "../game/actions.js";
import { purposeOf } from "../game/facts.js";
import { button, photoButton } from "../parts/button.js";
import { notice, waiting } from "../parts/frame.js";

const outbox = { sending: false, failed: null };

export function photoSender(label, player, { look = "primary big", beside = null } = {}) {
  if (outbox.sending) return h(".sender", waiting(t("phone.sending")));
  const purpose = purposeOf(status.game);
  const now = occasion(player.name); // not when the photo comes back: a challenge may have been called by then
  const send = (photo) => deliver({ player: player.name, photo, meant_for: purpose }, newId(), now);
  // A photo that did not get through is offered again only while it would go to the same card.
  const failed = outbox.failed?.occasion === now && outbox.failed;
  return h(
    ".sender",
    failed &&
      notice(t("phone.not_sent"), { problem: true }, button(t("phone.send_again"), failed.again, { look: "small" })),
    photoButton(label, send, { look, capture: true }),
    h(".row.centred", photoButton(t("phone.gallery"), send, { look: "small ghost", icon: "photos" }), beside),
    !navigator.mediaDevices && h("p.hint.centred", t("phone.own_camera")),
  );
}

function occasion(name) {
  const { id, challenge, players, placements } = status.game;
  return JSON.stringify([
    id,
    name,
    challenge?.line,
    players.find((player) => player.name === name).hand,
    placements.filter((placement) => placement.player === name && !placement.challenge === !challenge).length,
  ]);
}

async function deliver(fields, id, occasion) {
  // An attempt at the challenge leaves the photo that waits for its end.
  const waits = fields.meant_for !== "card" && outbox.failed?.purpose === "card";
  change(outbox, { sending: true, failed: waits ? outbox.failed : null });
  const failed = { occasion, purpose: fields.meant_for, again: () => deliver(fields, id, occasion) };
  await sendPicture(fields, id, () => (outbox.failed = failed));
  change(outbox, { sending: false });
}
