// Referee mode: one object, one card, one verdict. It needs no game.

import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { address, stylesheet } from "../core/router.js";
import { followGame, status } from "../core/status.js";
import { language, onLanguage, t } from "../core/text.js";
import { phoneCamera } from "../lobby/phone-camera.js";
import { button, iconButton, photoButton } from "../parts/button.js";
import { pickCard } from "../parts/card-picker.js";
import { isPointable } from "../parts/evidence.js";
import { formOf, textField } from "../parts/fields.js";
import { frame, notice, soundButton } from "../parts/frame.js";
import { icon } from "../parts/icons.js";
import { hasPicture, livePicture } from "../parts/live-picture.js";
import { findings } from "./findings.js";
import { frozenPicture } from "./frozen-picture.js";
import { openHearing } from "./hearing.js";
import { MAX_NAME_LENGTH } from "./lesson.js";
import { borrowWebcam, isCameraOn, isGameFilmed } from "./webcam.js";

await stylesheet("desk.css", import.meta.url);

const MAX_CARD_LENGTH = 120;

export function open() {
  followGame(null);
  const hearing = openHearing();
  const webcam = borrowWebcam();
  const phone = phoneCamera("desk", hearing.showSent);
  const frozen = frozenPicture(hearing);
  const stopListening = onLanguage(hearing.ask);
  const stopTaking = takeFiles(hearing.showPhoto);
  return {
    view() {
      const game = status.game && status.game.phase !== "closed" && address("game", status.game.id);
      const tools = [iconButton("bulb", t("home.learned"), address("learned"), { look: "ghost" }), soundButton()];
      return frame(
        { title: t("home.desk"), tools, look: "desk-frame" },
        isGameFilmed() &&
          isCameraOn() &&
          notice(t("desk.game_paused"), { icon: "pause" }, button(t("desk.back_to_game"), game, { look: "small" })),
        h(
          ".desk",
          question(hearing),
          h("section.desk-stage", stage(hearing, webcam, phone, frozen)),
          findings(hearing),
        ),
      );
    },
    close() {
      for (const stop of [hearing.close, webcam.close, phone.close, stopListening, stopTaking]) stop();
    },
  };
}

function question(hearing) {
  const submit = () => (hearing.picture ? hearing.ask() : hasPicture() && hearing.freeze());
  const pick = async () => {
    const card = await pickCard({ scored: false, from: `/api/decks/cards?language=${language()}` });
    if (!card) return;
    change(hearing, { card: card.text, tier: card.tier });
    hearing.ask();
  };
  const card = { maxlength: MAX_CARD_LENGTH, placeholder: t("desk.card_example"), autocapitalize: "off" };
  const name = { maxlength: MAX_NAME_LENGTH, placeholder: t("desk.name_example"), autocapitalize: "off" };
  return h(
    "section.panel.desk-question",
    formOf(
      submit,
      textField(t("desk.card"), hearing.card, (card) => change(hearing, { card, tier: null }), card),
      button(t("desk.deck"), pick, { icon: "card", title: t("desk.pick") }),
      textField(t("desk.name"), hearing.name, (name) => change(hearing, { name }), name),
      button(t("desk.judge"), null, {
        look: hearing.picture && "primary",
        icon: "whistle",
        disabled: !hearing.picture && !hasPicture(),
      }),
    ),
  );
}

function stage(hearing, webcam, phone, frozen) {
  const photo = (look) => photoButton(t("desk.choose_photo"), hearing.showPhoto, { icon: "photos", look });
  if (hearing.picture) {
    const { answer, isPointing } = hearing;
    const hint = isPointing ? "hearing.point_hint" : answer?.object ? "desk.point_hint" : "desk.which_hint";
    const point =
      isPointable(answer) &&
      button(t("hearing.point"), () => change(hearing, { isPointing: !isPointing }), {
        icon: "frame",
        look: isPointing && "primary",
        "aria-pressed": isPointing,
      });
    const whole =
      hearing.choices.length > 0 &&
      !hearing.answer &&
      button(t("desk.whole"), () => hearing.point([0, 0, 1, 1]), { icon: "frame", look: "ghost" });
    return staged(
      frozen(),
      hearing.picture.size,
      hint,
      button(t("desk.again"), hearing.clear, { icon: "again" }),
      whole,
      point,
    );
  }
  if (isCameraOn()) {
    const freeze = button(t("desk.freeze"), hearing.freeze, {
      look: "primary",
      icon: "camera",
      disabled: !hasPicture(),
    });
    const other = iconButton("webcam", t("desk.change_camera"), webcam.choose, { look: "ghost" });
    return staged(livePicture(), status.app.camera.size, "desk.live_hint", freeze, photo(), phone.button(), other);
  }
  return h(
    ".desk-empty",
    icon("box"),
    h("h2", t("desk.show")),
    h("p.hint", t("desk.show_hint")),
    h(
      ".row.centred",
      button(t("desk.use_webcam"), webcam.turnOn, { look: "primary", icon: "webcam" }),
      phone.button(),
      photo(),
    ),
  );
}

function staged(picture, size, hint, ...buttons) {
  const style = { "--shape": size ? size[0] / size[1] : 16 / 9 };
  return [h(".picture-room", { style }, picture), h("p.hint.centred", t(hint)), h(".row.centred", buttons)];
}

/** Calls `onphoto` with a file that is dropped or pasted on the page. Returns the function that stops listening. */
function takeFiles(onphoto) {
  const listening = new AbortController();
  const take = (event) => {
    const [file] = (event.dataTransfer ?? event.clipboardData).files;
    if (!file) return;
    event.preventDefault();
    onphoto(file);
  };
  const listeners = { drop: take, paste: take, dragover: (event) => event.preventDefault() };
  for (const [name, listener] of Object.entries(listeners))
    addEventListener(name, listener, { signal: listening.signal });
  return () => listening.abort();
}
