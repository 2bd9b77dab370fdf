// The phone as the camera of referee mode or of the review, while the computer's screen asks for one.

import { attempt, form, get, post, Refusal } from "../core/api.js";
import { h } from "../core/dom.js";
import { recall, remember } from "../core/memory.js";
import { change } from "../core/redraw.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { button, photoButton } from "../parts/button.js";
import { textField } from "../parts/fields.js";
import { notice, waiting } from "../parts/frame.js";

const PATH = "/api/phone-camera";
const FRESH = { sending: 0, unsent: [], said: null, players: [] };

const state = { ...FRESH, player: recall("seat") ?? "" };

export function lentCamera(purpose) {
  const { sending, unsent, said } = state;
  const player = state.player.trim();
  const take = (photo) => send({ purpose, photo, player });
  const disabled = purpose === "review" && !player;
  const again = (parcel) =>
    notice(
      parcel.problem,
      { problem: true },
      button(t("outbox.send_again"), () => send(parcel), { look: "small" }),
    );
  return h(
    ".stack.lent-camera",
    { key: purpose, created: () => (change(state, { said: null }), listPlayers(purpose)) },
    h("p", t(`lent.${purpose}`)),
    purpose === "review" && whose(),
    h(
      ".sender",
      photoButton(t("lent.take"), take, { look: "primary big", capture: true, disabled }),
      h(".row.centred", photoButton(t("phone.gallery"), take, { look: "small ghost", icon: "photos", disabled })),
    ),
    sending > 0 ? waiting(t("outbox.sending")) : said && notice(t(said), { icon: "yes" }),
    unsent.filter((parcel) => parcel.purpose === purpose).map(again),
  );
}

function whose() {
  const name = (player) => change(state, { player });
  const known = (player) =>
    button(player, () => name(player), { key: player, look: "small", "aria-pressed": player === state.player });
  return h(
    ".panel.stack",
    textField(t("lent.whose"), state.player, name, { maxlength: status.app.limits.name, autocapitalize: "words" }),
    state.players.length > 0 && h(".row", state.players.map(known)),
  );
}

const listPlayers = (purpose) =>
  purpose === "review" && attempt(async () => change(state, await get(`${PATH}/review`)));

async function send(parcel) {
  const { purpose, photo, player } = parcel;
  change(state, { sending: state.sending + 1, said: null, unsent: state.unsent.filter((other) => other !== parcel) });
  try {
    const answer = await post(`${PATH}/${purpose}`, form({ photo, player: purpose === "review" ? player : null }));
    state.said = answer?.is_copy ? "lent.copy" : `lent.sent_${purpose}`;
    if (purpose === "review") remember("seat", player);
    listPlayers(purpose);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    state.unsent = [...state.unsent, { ...parcel, problem: error.message }];
  } finally {
    change(state, { sending: state.sending - 1 });
  }
}
