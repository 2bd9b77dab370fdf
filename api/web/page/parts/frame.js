// What surrounds a screen: its title bar, and notices about anything that is not ready.

import { attempt, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { address } from "../core/router.js";
import { isMuted, toggleSound } from "../core/sound.js";
import { status } from "../core/status.js";
import { chooseLanguage, language, LANGUAGES, t } from "../core/text.js";
import { isAloud, toggleAloud } from "../core/voice.js";
import { button, iconButton } from "./button.js";
import { icon } from "./icons.js";

/** `back` is an address or a function; `tools` are more buttons for the bar. */
export function frame({ title, back = address(), tools = null, look = null, languages = true }, ...content) {
  return h(
    ".frame",
    { class: look },
    h(
      "header.bar",
      back && iconButton("back", t("page.back"), back, { look: "ghost" }),
      heading(title),
      h(".tools", tools, languages && languageButton()),
    ),
    notices(),
    h("main", content),
  );
}

export const heading = (...title) => h("h1", { tabindex: -1 }, title);

export function languageButton() {
  const other = Object.keys(LANGUAGES).find((code) => code !== language());
  const choose = () => chooseLanguage(other);
  return button(other.toUpperCase(), choose, {
    look: "ghost round",
    lang: other,
    "aria-label": LANGUAGES[other],
    title: LANGUAGES[other],
  });
}

export function soundButton() {
  return iconButton(isMuted() ? "muted" : "sound", t(isMuted() ? "page.unmute" : "page.mute"), toggleSound, {
    look: "ghost",
  });
}

export function voiceButton() {
  return iconButton(isAloud() ? "voice" : "no_voice", t(isAloud() ? "voice.off" : "voice.on"), toggleAloud, {
    look: "ghost",
  });
}

export function notice(text, { icon: name = "warning", problem = false } = {}, ...extras) {
  return h(".notice", { class: problem && "problem", role: "status" }, icon(name), h("p", text), extras);
}

export function waiting(text) {
  return h("p.waiting", { role: "status" }, h("span.dots", h("i"), h("i"), h("i")), text);
}

export function notices() {
  const { app, isOnline } = status;
  return h(
    ".notices",
    !isOnline && notice(t("page.offline"), { problem: true }),
    app?.problem && notice(app.problem, { problem: true }),
    isOnline && status.isHost && modelNotice(app.model),
    isOnline && status.isHost && app.model.networks?.map(networkNotice),
  );
}

function modelNotice({ status: state, text, fraction, time_left: timeLeft }) {
  if (state === "failed") return notice(t("page.model_failed", { cause: text ?? "" }), { problem: true }, retry());
  const message = timeLeft ? `${t("page.model_preparing")} ${timeLeft}.` : t("page.model_preparing");
  return state === "preparing" && notice(message, { icon: "hourglass" }, progress(fraction, text));
}

/** The notice for an extra network that is being fetched because a card or a picture needs it. */
function networkNotice({ status: state, text, fraction }) {
  if (state === "failed") return notice(text, { problem: true }, retry());
  return notice(t("page.network_coming", { step: text }), { icon: "download" }, progress(fraction, text));
}

const retry = () => button(t("page.retry"), () => attempt(() => post("/api/model/retry")), { look: "small" });
export const progress = (fraction, text) =>
  h("progress", { value: fraction ?? 0, max: 1, "aria-label": text, title: text });
