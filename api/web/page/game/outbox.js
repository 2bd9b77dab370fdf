// The upload queue for photos. Each is kept, even across a reload, until the server has accepted or refused it.

import { lostOnTheWay } from "../core/api.js";
import { h } from "../core/dom.js";
import { change, redraw } from "../core/redraw.js";
import { shelf } from "../core/shelf.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { toast } from "../core/toast.js";
import { button, iconButton } from "../parts/button.js";
import { newId, occasionOf, sendPicture } from "./actions.js";
import { placementOf } from "./facts.js";

const STALLED_MS = 5000;
const KEPT_MS = 24 * 3600 * 1000;
const NOT_NOW = ["challenge_on", "challenge_just_over", "game_stopped", "game_closed"];
/** Whether the same photo may succeed on a retry after this error. Status 0 is a network failure. */
const mayPass = ({ status, code }) =>
  [0, 401, 424, 429].includes(status) || status >= 500 || [...NOT_NOW, "pairs_over"].includes(code);

const kept = shelf("photos");
/**
 * Queued photos by id. Each has a preview `url` and, while it is being sent, an `upload` controller and `isStalled`.
 */
const parcels = new Map();

kept.all().then((stored) => {
  for (const parcel of stored.sort((one, other) => one.at - other.at)) {
    if (Date.now() - parcel.at > KEPT_MS) kept.delete(parcel.id);
    else if (!parcels.has(parcel.id)) hold(parcel);
  }
});

/** `game` is the game as it was when the camera was opened. `owner` is the player whose photo it is, if any. */
export function sendPhoto(game, fields, owner = fields.player) {
  const occasion = occasionOf(game, fields);
  const parcel = { id: newId(), game: game.id, at: Date.now(), owner, fields: { ...fields, occasion } };
  kept.put(parcel);
  return send(hold(parcel));
}

export function outbox(game) {
  const hasArrived = ({ id }) => game.placements.some((placement) => [placement.id, placement.revision].includes(id));
  const ofGame = [...parcels.values()].filter((parcel) => parcel.game === game.id);
  // These photos reached the server, and only the response was lost.
  ofGame.filter((parcel) => !parcel.upload && hasArrived(parcel)).forEach(drop);
  return h(
    ".notices.outbox",
    ofGame.filter((parcel) => !hasArrived(parcel)).map((parcel) => row(game, parcel)),
  );
}

function hold(stored) {
  const parcel = { ...stored, url: URL.createObjectURL(stored.fields.photo), upload: null, isStalled: false };
  parcels.set(parcel.id, parcel);
  redraw();
  return parcel;
}

function drop(parcel) {
  parcel.upload?.abort();
  if (!parcels.delete(parcel.id)) return;
  kept.delete(parcel.id);
  URL.revokeObjectURL(parcel.url);
  redraw();
}

async function send(parcel) {
  parcel.upload?.abort();
  const upload = new AbortController();
  change(parcel, { upload, isStalled: false });
  setTimeout(() => parcel.upload === upload && change(parcel, { isStalled: true }), STALLED_MS);
  let failure = null;
  const options = { signal: upload.signal, onfailure: (error) => (failure = error) };
  const game = await sendPicture({ id: parcel.game }, parcel.fields, parcel.id, options);
  if (parcel.upload !== upload) return; // a newer upload has replaced this one
  change(parcel, { upload: null });
  const isFind = parcel.fields.player && !parcel.fields.is_pair;
  if (!failure && game && isFind && !placementOf(game, parcel.id)) toast(t("outbox.asked"));
  if (!failure || !(mayPass(failure) || lostOnTheWay(failure, parcel.fields.photo))) return drop(parcel);
  if (!NOT_NOW.includes(failure.code) || failure.code === "game_closed") return;
  // The photo was not allowed when it was taken, so it will be timed from when it is sent again.
  const { id, game: gameId, at, owner } = parcel;
  const fields = { ...parcel.fields, at: null, meant_for: "card_anyway" };
  change(parcel, { fields, refusal: failure.code });
  kept.put({ id, game: gameId, at, owner, fields, refusal: failure.code });
}

function row(game, parcel) {
  const { id, url, upload, isStalled, owner } = parcel;
  const state = upload ? (isStalled ? "stalled" : "sending") : waitingFor(game, parcel);
  const again =
    state === "just_over" ? "show.for_my_card" : ["stalled", "not_sent"].includes(state) && "outbox.send_again";
  const isShared = status.isHost || status.app.phone?.seats.length > 1;
  return h(
    ".notice",
    { key: id, class: state === "not_sent" && "problem", role: "status" },
    h("img", { src: url, alt: "" }),
    h("p", owner && isShared && h("b", `${owner} · `), t(`outbox.${state}`)),
    again && button(t(again), () => send(parcel), { look: "small" }),
    !upload && iconButton("bin", t("outbox.forget"), () => drop(parcel), { look: "small ghost" }),
  );
}

function waitingFor(game, { refusal }) {
  if (game.phase === "closed" || (refusal && game.phase === "counting")) return "after_end";
  if (refusal && game.challenge) return "after_challenge";
  return refusal === "challenge_just_over" ? "just_over" : "not_sent";
}
