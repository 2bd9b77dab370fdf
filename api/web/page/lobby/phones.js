// Inviting phones, and saying which seats each one plays.

import { attempt, put, Refusal, remove } from "../core/api.js";
import { confirm, dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { button, iconButton } from "../parts/button.js";
import { WAY_SKETCHES } from "../parts/drawings.js";
import { notice, waiting } from "../parts/frame.js";
import { icon } from "../parts/icons.js";
import { playerTag, tinted } from "../parts/pawn.js";

const state = { network: 0, problem: null };

export async function turnPhones(on) {
  try {
    await put("/api/phones", { on });
    change(state, { network: 0, problem: null });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    change(state, { problem: error.message });
  }
}

async function turnOff() {
  const question = {
    title: t("phones.turn_off_title"),
    text: t("phones.turn_off_text"),
    yes: t("phones.turn_off_yes"),
  };
  if (status.app.phones.list.length === 0 || (await confirm({ ...question, danger: true }))) await turnPhones(false);
}

export function phonesDialog() {
  return dialog({ title: t("lobby.phones"), wide: true, view: () => status.game && phonesPanel(status.game) });
}

export const invitePhones = () => (turnPhones(true), phonesDialog());

export function phonesPanel(game) {
  const { phones } = status.app;
  if (!phones.on) {
    return h(
      ".panel.stack.centred.phones-off",
      WAY_SKETCHES.photos(),
      h("p", t("phones.why")),
      state.problem && notice(state.problem, { problem: true }),
      button(t("phones.turn_on"), () => turnPhones(true), { look: "primary", icon: "phone" }),
      h("p.hint", t("phones.safety")),
    );
  }
  return h(
    ".phones-panel",
    h(".panel.stack.centred.invitation", invitation()),
    h(
      ".panel.stack",
      h("h2", t("phones.joined")),
      h(
        "ul.phone-list",
        { "aria-live": "polite" },
        phones.list.map((phone) => phoneRow(game, phone)),
      ),
      phones.list.length === 0 &&
        h(
          "ol.how-to",
          ["wifi", "aim", "name"].map((step) => h("li", t(`phones.step_${step}`))),
        ),
      h("p.hint", t(phones.list.length ? "phones.sharing" : "phones.trouble")),
      h(".actions", button(t("phones.turn_off"), turnOff, { look: "small ghost" })),
    ),
  );
}

// The computer may leave a network, or all of them, while phones are on.
export function invitation() {
  const { on, urls } = status.app.phones;
  if (!on) return state.problem ? notice(state.problem, { problem: true }) : waiting(t("page.loading"));
  if (urls.length === 0) return notice(t("phones.network_lost"), { problem: true });
  const network = state.network % urls.length;
  const url = urls[network];
  return [
    h("h2", t("phones.scan")),
    h("img.qr", {
      key: url,
      src: `/api/phones/qr.svg?network=${network}&for=${fingerprint(url)}`,
      alt: t("phones.qr"),
    }),
    h("p.hint.url", url),
    urls.length > 1 &&
      button(t("phones.other_network"), () => change(state, { network: network + 1 }), { look: "small" }),
  ];
}

// The QR image's URL must change with the secret, or the browser would show the old code.
const fingerprint = (text) => [...text].reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) % 99991, 0);

function phoneRow(game, { id, number, seats, connected }) {
  const name = t("phones.phone", { number });
  const held = game.players.map((player) => player.name).filter((player) => seats.includes(player));
  const toggle = (player) => () =>
    attempt(() =>
      put(`/api/phones/${id}/seats`, {
        seats: held.includes(player) ? held.filter((seat) => seat !== player) : [...held, player],
      }),
    );
  const sendAway = async () => {
    const question = {
      title: t("phones.remove", { number }),
      text: t("phones.remove_text"),
      yes: t("phones.remove_yes"),
    };
    if (held.length === 0 || (await confirm({ ...question, danger: true }))) attempt(() => remove(`/api/phones/${id}`));
  };
  const seat = (player) =>
    h(
      "button.button.small.seat-toggle",
      {
        key: player.name,
        type: "button",
        style: tinted(player),
        "aria-pressed": held.includes(player.name),
        onclick: toggle(player.name),
      },
      held.includes(player.name) && icon("yes"),
      playerTag(player),
    );
  return h(
    "li",
    { key: id, role: "group", "aria-label": name },
    h("b", icon("phone"), h("span", name, !connected && h("small", t("phones.asleep")))),
    h(".people", game.players.map(seat)),
    iconButton("no", t("phones.remove", { number }), sendAway, { look: "small ghost" }),
  );
}
