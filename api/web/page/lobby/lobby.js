// Between the set-up and the starting signal: the camera, the phones and the rules.

import { attempt } from "../core/api.js";
import { h } from "../core/dom.js";
import { laptopCamera } from "../core/own-camera.js";
import { change } from "../core/redraw.js";
import { go } from "../core/router.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { makeCurrent, startCountdown } from "../game/actions.js";
import { playAgain } from "../game/creation.js";
import { rules } from "../game/rules.js";
import { safetyWarning } from "../game/safety.js";
import { button } from "../parts/button.js";
import { turnCameraOn } from "../parts/camera-choice.js";
import { frame, waiting } from "../parts/frame.js";
import { hasPicture } from "../parts/live-picture.js";
import { mirrorPanel } from "../show/guide.js";
import { openCameraPanel } from "./camera.js";
import { phonesDialog, phonesPanel } from "./phones.js";

const isReady = { mirror: () => laptopCamera.isLive, camera: hasPicture, phones: () => status.app.phones.on };

export function openLobby(game) {
  if (status.app.demo) return { view: demoLobby };
  const first = game.laptop ? "mirror" : game.webcam ? "camera" : "phones";
  const steps = game.hunt ? [first] : [first, "rules"];
  const state = { step: 0, hasStarted: false };
  const views = { mirror: mirrorPanel, camera: openCameraPanel(), phones: phonesPanel, rules };
  if (!game.current) makeCurrent();
  if (steps[0] === "camera") attempt(turnCameraOn);

  function view(game) {
    const step = steps[state.step];
    const back = () => (state.step ? change(state, { step: state.step - 1 }) : go("setup"));
    if (startsByItself(game) && !state.hasStarted) state.hasStarted = Boolean(startCountdown());
    const onward =
      step === steps.at(-1)
        ? button(t("lobby.start"), startCountdown, { look: "primary big", icon: "play" })
        : button(t("page.next"), () => change(state, { step: state.step + 1 }), {
            look: isReady[step]() ? "primary big" : "big",
            icon: "next",
          });
    return frame(
      { title: t(`lobby.${step}`), back, look: "lobby", languages: false },
      h(".step", { key: step }, views[step](game)),
      step === steps.at(-1) && safetyWarning(game),
      h(
        ".actions",
        step === "camera" &&
          !hasPicture() &&
          button(t("lobby.no_webcam"), () => playAgain(game, { webcam: false }), { look: "ghost", icon: "camera" }),
        step === "mirror" &&
          !laptopCamera.isLive &&
          button(t("lobby.no_webcam"), () => playAgain(game, { laptop: false }), { look: "ghost", icon: "camera" }),
        first !== "phones" && button(t("phones.add"), phonesDialog, { look: "ghost", icon: "phone" }),
        onward,
      ),
    );
  }

  return { view };
}

// A solo hunt starts by itself, but only once the camera and the model are ready.
const startsByItself = ({ hunt, players, laptop }) =>
  hunt && players.length === 1 && laptop && laptopCamera.isLive && status.app.model.status === "ready";

function demoLobby(game) {
  return frame({ title: t("lobby.rules"), back: null }, rules(game), waiting(t("lobby.demo")));
}
