// The bar above a game: undo, sound, and the menu.

import { attempt, put } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { address } from "../core/router.js";
import { canRing, isMuted } from "../core/sound.js";
import { status } from "../core/status.js";
import { chooseLanguage, language, LANGUAGES, t } from "../core/text.js";
import { toast } from "../core/toast.js";
import { act, awaitShowing, correct, makeCurrent } from "../game/actions.js";
import { hasStopped, isOver, usesLaptop, usesWebcam } from "../game/facts.js";
import { outbox } from "../game/outbox.js";
import { rules } from "../game/rules.js";
import { cameraDialog } from "../lobby/camera.js";
import { phonesDialog } from "../lobby/phones.js";
import { button, iconButton } from "../parts/button.js";
import { turnCameraOn } from "../parts/camera-choice.js";
import { choice } from "../parts/fields.js";
import { heading, notice, notices, soundButton, voiceButton } from "../parts/frame.js";
import { playerButtons } from "../parts/pawn.js";
import { chooseOwnCamera } from "../show/mirror.js";

const UNDO_WORDS = {
  draw: ["draw"],
  pile: ["choose_pile"],
  object: ["place", "bring", "add_object"],
  discard: ["discard"],
  challenge: ["call_challenge"],
  challenge_card: ["name_challenge_card"],
  hourglass: ["start_challenge", "pause_hourglass", "resume_hourglass"],
  winner: ["award_challenge"],
  ruling: ["rule", "vote", "leave_to_camera"],
  correction: ["remove_object", "name_card", "reassign"],
};

export function gameBar(game, ...title) {
  return h(
    "header.bar",
    heading(title),
    h(
      ".tools",
      status.app.demo ? h("span.demo-tag", t("table.demo")) : undoButton(game),
      !canRing() && !isMuted()
        ? button(t("table.enable_sound"), () => {}, { look: "ghost small", icon: "muted" })
        : soundButton(),
      voiceButton(),
      iconButton("menu", t("table.menu"), menu, { look: "ghost" }),
    ),
  );
}

export function gameNotices(game) {
  const { camera } = status.app;
  const mend = (text, label, action) => h(".notices", notice(text, {}, button(label, action, { look: "small" })));
  const turnOn = () => attempt(async () => (await turnCameraOn()) || cameraDialog());
  const watching = usesWebcam(game) && game.phase !== "counting";
  return [
    notices(),
    outbox(game),
    game.showing && mend(t(`showing.${game.showing.awaits}`), t("page.cancel"), () => awaitShowing(null)),
    !game.current && game.origin !== "review" && mend(t("table.not_current"), t("home.resume"), makeCurrent),
    watching && camera.status === "off" && mend(t("camera.off"), t("table.camera_on"), turnOn),
    watching &&
      camera.paused &&
      mend(t("table.camera_paused"), t("home.resume"), () =>
        attempt(() => put("/api/camera/paused", { paused: false })),
      ),
  ];
}

function undoButton({ undo }) {
  if (!undo || ["start", "end_game"].includes(undo.type)) return null;
  const kind = Object.keys(UNDO_WORDS).find((kind) => UNDO_WORDS[kind].includes(undo.type)) ?? "other";
  const what = t(`undo.${kind}`, { player: undo.player });
  const run = async () => (await act("undo", { entry: undo.id })) && toast(t("undo.done", { what }));
  return button([t("table.undo"), h("small", ` ${what}`)], run, { look: "ghost undo", icon: "undo" });
}

function menu() {
  const view = (close) => {
    const { game } = status;
    const item = (key, icon, action) =>
      button(t(key), typeof action === "string" ? action : () => (close(), action()), { icon });
    const languages = Object.entries(LANGUAGES).map(([value, label]) => ({ value, label }));
    return (
      game && [
        h(
          ".menu",
          item("home.rules", "book", () => dialog({ title: t("home.rules"), wide: true, view: () => rules(game) })),
          item("phones.add", "phone", phonesDialog),
          usesWebcam(game) && item("table.camera_and_zones", "webcam", cameraDialog),
          usesLaptop(game) &&
            (!hasStopped(game) || game.count?.stage === "pairs") &&
            item("show.other_camera", "webcam", chooseOwnCamera),
          game.challenges.some(isOver) && item("table.past_challenges", "bolt", pastChallenges),
          item("home.desk", "whistle", address("desk")),
          item("game.home", "home", address()),
        ),
        choice(t("table.screen_language"), languages, language(), chooseLanguage),
        h("p.hint", t("table.saved")),
      ]
    );
  };
  return dialog({ title: t("table.menu"), view });
}

function pastChallenges() {
  const view = (close) =>
    status.game?.challenges.filter(isOver).map(({ line, winner }) => {
      const award = (player) => {
        close();
        correct(player ? t("challenge.won", { player }) : t("challenge.nobody_won"), "award_challenge", {
          player,
          line,
        });
      };
      const others = status.game.players.filter(({ name }) => name !== winner);
      const title = t(`challenge.line_${line}`);
      return h(
        ".stack",
        h("h3", `${title} · ${winner ?? t("challenge.nobody")}`),
        playerButtons(title, others, ({ name }) => award(name), {
          others: winner && button(t("challenge.nobody"), () => award(null)),
        }),
      );
    });
  return dialog({ title: t("table.who_really_won"), view });
}
