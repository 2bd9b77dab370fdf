// The extras of a finished game: a collage to save, and a checklist of objects to put back.

import { h } from "../core/dom.js";
import { recall, remember } from "../core/memory.js";
import { redraw } from "../core/redraw.js";
import { counted, language, t } from "../core/text.js";
import { objectName, placementOf, playerOf } from "../game/facts.js";
import { button } from "../parts/button.js";
import { icon } from "../parts/icons.js";
import { objectPicture } from "../parts/object.js";
import { pawn, tinted } from "../parts/pawn.js";
import { drawCollage } from "./collage.js";

export const hasPictures = (game) => game.placements.some(({ picture }) => picture);

export function keepsakes(game) {
  return hasPictures(game) && h(".keepsakes", collage(game), putBackList(game));
}

function collage(game) {
  const created = (canvas) => (canvas.drawing = drawCollage(canvas, game));
  return h(
    "section.stack.keepsake-collage",
    h("canvas", { key: `${game.id} ${language()}`, created, role: "img", "aria-label": t("collage.title") }),
    h(
      ".row.centred",
      button(t("collage.save"), () => save(game), { look: "primary", icon: "download" }),
    ),
  );
}

async function save(game) {
  const canvas = document.querySelector(".keepsake-collage canvas");
  await canvas.drawing;
  const day = new Date(game.created_at * 1000).toLocaleDateString("sv"); // Swedish dates are written YYYY-MM-DD
  const href = canvas.toDataURL("image/jpeg", 0.92);
  Object.assign(document.createElement("a"), { href, download: `sens-dessus-dessous-${day}.jpg` }).click();
}

/** The checklist includes refused objects and lost attempts. An object that was used twice is listed once. */
function putBackList(game) {
  const isRepeat = ({ same_object_as: first, stands }) => !stands && placementOf(game, first);
  const seat = ({ player }) => game.players.findIndex(({ name }) => name === player);
  const objects = game.placements.filter((it) => it.picture && !isRepeat(it)).sort((a, b) => seat(a) - seat(b));
  const kept = recall("put-back");
  const done = kept?.game === game.id ? kept.done : [];
  const left = objects.filter(({ id }) => !done.includes(id)).length;
  const item = (placement) => {
    const { id } = placement;
    const [player, checked] = [playerOf(game, placement.player), done.includes(id)];
    const onchange = () => {
      remember("put-back", { game: game.id, done: checked ? done.filter((other) => other !== id) : [...done, id] });
      redraw();
    };
    return h(
      "li",
      { key: id, style: tinted(player) },
      h(
        "label",
        { class: checked && "done" },
        h("input.unseen", { type: "checkbox", checked, onchange }),
        objectPicture(placement),
        game.players.length > 1 && pawn(player),
        checked && icon("yes"),
        h("small", objectName(placement)),
        placement.danger && h("small.careful", icon("warning"), t("put_back.grown_up")),
      ),
    );
  };
  return h(
    "section.panel.stack.put-back",
    { "aria-label": t("put_back.title") },
    h("h2", { tabindex: -1 }, t("put_back.title")),
    h("p.hint", { role: "status" }, left ? counted("put_back.left", left) : t("put_back.done")),
    h("ul", objects.map(item)),
  );
}
