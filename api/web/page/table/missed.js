// An object that the camera missed or cannot see: point at it, give a photo, or take the player's word.

import { attempt, post } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { act, occasionOf, sendPicture, undoably } from "../game/actions.js";
import { purposeOf, usesWebcam } from "../game/facts.js";
import { ARROWS, clamped } from "../lobby/dragging.js";
import { button, photoButton } from "../parts/button.js";
import { waiting } from "../parts/frame.js";
import { covering, hasPicture } from "../parts/live-picture.js";
import { playerButtons } from "../parts/pawn.js";

const TAP_WIDTH = 0.17; // share of the picture's width: three cards side by side, from the advised camera height
const LEAST_DRAG = 0.04;
const KEY_STEP = 0.03;

export async function addForAnyone(game) {
  if (game.players.length === 1) return addMissedObject(game.players[0]);
  const player = await dialog({
    title: t("table.whose"),
    view: (close) => playerButtons(t("table.whose"), game.players, close),
  });
  if (player) addMissedObject(player);
}

export function addMissedObject({ name: player }) {
  const state = { filmed: usesWebcam(status.game) && hasPicture(), frozen: null, from: null, area: null };
  if (state.filmed)
    attempt(() => post("/api/camera/freeze")).then((frozen) => change(state, { frozen, filmed: Boolean(frozen) }));
  const { game } = status;
  const [purpose, occasion] = [purposeOf(game), occasionOf(game, { player })];
  const picture = (fields) => (id) => sendPicture(game, { player, meant_for: purpose, ...fields }, id);
  const view = (close) => {
    const add = (send) => {
      close();
      undoably(t("missed.added", { player }), send);
    };
    const point = (area) =>
      add(picture({ frame: state.frozen.id, area: area.map((value) => value.toFixed(4)).join(",") }));
    const type = purpose === "card" ? "add_object" : "bring";
    return [
      state.filmed && [
        h("p", t("missed.point")),
        h(".picture-room.pointing", state.frozen ? pointer(state, point) : waiting(t("page.loading"))),
      ],
      h(
        ".row.centred",
        photoButton(t("missed.photo"), (photo) => add(picture({ photo })), {
          look: !state.filmed && "primary",
        }),
        button(t("missed.no_picture"), () => add((id) => act(type, { player, occasion }, id)), { icon: "plus" }),
      ),
      h("p.hint.centred", t("missed.hint")),
    ];
  };
  return dialog({ title: t("missed.title", { player }), wide: state.filmed, view });
}

// A tap takes a square around the finger, and a drag takes exactly its box.
function pointer(state, point) {
  const shape = state.frozen.size[0] / state.frozen.size[1];
  const around = ([x, y]) => {
    const [width, height] = [TAP_WIDTH, Math.min(1, TAP_WIDTH * shape)];
    return [clamped(x - width / 2, 0, 1 - width), clamped(y - height / 2, 0, 1 - height), width, height];
  };
  const spot = ({ currentTarget, clientX, clientY }) => {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    return [clamped((clientX - left) / width, 0, 1), clamped((clientY - top) / height, 0, 1)];
  };
  const areaTo = ([x, y]) => {
    const [fromX, fromY] = state.from ?? [x, y];
    const box = [Math.min(x, fromX), Math.min(y, fromY), Math.abs(x - fromX), Math.abs(y - fromY)];
    return Math.min(box[2], box[3]) < LEAST_DRAG ? around([x, y]) : box;
  };
  const handlers = {
    onpointerdown(event) {
      event.currentTarget.setPointerCapture(event.pointerId);
      state.from = spot(event);
    },
    onpointermove: (event) => change(state, { area: areaTo(spot(event)) }),
    onpointercancel: () => change(state, { from: null }),
    // The event's `detail` is 0 for a keyboard press.
    onclick: (event) => point(event.detail ? areaTo(spot(event)) : (state.area ?? around([0.5, 0.5]))),
    onkeydown(event) {
      if (!Object.hasOwn(ARROWS, event.key)) return;
      event.preventDefault();
      const [x, y, width, height] = state.area ?? around([0.5, 0.5]);
      const [dx, dy] = ARROWS[event.key];
      change(state, { area: around([x + width / 2 + dx * KEY_STEP, y + height / 2 + dy * KEY_STEP * shape]) });
    },
  };
  return h(
    "button.live-picture.frozen",
    { type: "button", style: { "--shape": shape }, "aria-label": t("missed.picture"), ...handlers },
    h("img", { src: state.frozen.picture, alt: "", draggable: "false" }),
    state.area && h("span.dropped", { style: covering(state.area) }),
  );
}
