// The players' zones and the ignored areas, as boxes to drag over the live picture.

import { attempt, put } from "../core/api.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { button, iconButton } from "../parts/button.js";
import { covering } from "../parts/live-picture.js";
import { playerTag, tinted } from "../parts/pawn.js";
import { CORNERS, draggable } from "./dragging.js";

const NEW_AREA = [0.38, 0.35, 0.24, 0.3];

export function boxOf(polygon) {
  const [xs, ys] = [0, 1].map((axis) => polygon.map((corner) => corner[axis]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return [x, y, Math.max(...xs) - x, Math.max(...ys) - y];
}

function polygonOf([x, y, width, height]) {
  const corners = [
    [x, y],
    [x + width, y],
    [x + width, y + height],
    [x, y + height],
  ];
  return corners.map((corner) => corner.map((value) => Math.min(1, Math.max(0, Number(value.toFixed(4))))));
}

export function openZoneEditor() {
  // Edits are shown at once, and are replaced by the server's zones when the save has finished.
  const state = { edited: null, active: null, saving: Promise.resolve() };
  const zones = () => state.edited ?? status.app.camera.zones;

  function save(edited) {
    if (edited.seats) change(state, { edited });
    state.saving = state.saving.then(async () => {
      const camera = await attempt(() => put("/api/camera/zones", edited));
      if (camera) status.app.camera.zones = camera.zones;
      if (state.edited === edited) change(state, { edited: null });
    });
  }

  function zone(kind, index, { name, label, style, tool }) {
    const polygon = zones()[kind][index];
    if (!polygon?.length) return null;
    const box = boxOf(polygon);
    const moved = (box) => ({
      ...zones(),
      [kind]: zones()[kind].map((other, rank) => (rank === index ? polygonOf(box) : other)),
    });
    const handlers = {
      onmove: (box) => change(state, { edited: moved(box), active: kind + index }),
      ondrop: (box) => save(moved(box)),
    };
    const handle = (corner) =>
      h("button.handle", {
        type: "button",
        class: corner,
        tabindex: corner === "se" ? 0 : -1,
        "aria-label": t("zones.resize", { name }),
        ...draggable(box, corner, handlers),
      });
    return h(
      ".zone",
      {
        key: kind + index,
        class: [kind === "ignored" && kind, state.active === kind + index && "active"],
        style: { ...covering(box), ...style },
      },
      h(
        "button.grip",
        { type: "button", "aria-label": t("zones.move", { name }), ...draggable(box, null, handlers) },
        h("span.label", label),
      ),
      CORNERS.map(handle),
      tool,
    );
  }

  function overlay(game) {
    const drop = (index) => save({ ...zones(), ignored: zones().ignored.filter((_, rank) => rank !== index) });
    const ignored = (_, index) =>
      zone("ignored", index, {
        name: t("zones.ignored"),
        label: t("zones.ignored"),
        tool: iconButton("bin", t("zones.remove"), () => drop(index), { look: "small" }),
      });
    return [
      game.players.map((player, index) =>
        zone("seats", index, { name: player.name, label: playerTag(player), style: tinted(player) }),
      ),
      zones().ignored.map(ignored),
    ];
  }

  function tools() {
    const { seats, ignored } = zones();
    return [
      button(t("zones.rotate"), () => save({ seats: [...seats.slice(1), seats[0]], ignored }), {
        look: "small",
        icon: "again",
      }),
      button(t("zones.ignore"), () => save({ seats, ignored: [...ignored, polygonOf(NEW_AREA)] }), {
        look: "small",
        icon: "frame",
      }),
      button(t("zones.reset"), () => save({ seats: null, ignored: [] }), { look: "small ghost", icon: "undo" }),
    ];
  }

  return { overlay, tools };
}
