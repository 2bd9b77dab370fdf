// One photo: whose it is, and what was found in it.

import { post, put, remove } from "../core/api.js";
import { confirm, dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { button, iconButton } from "../parts/button.js";
import { cardFace } from "../parts/card.js";
import { notice, waiting } from "../parts/frame.js";
import { objectPicture } from "../parts/object.js";
import { playerTag } from "../parts/pawn.js";
import { playerNamed, review, send } from "./draft.js";
import { playerButtons } from "./players.js";
import { addMissed, spotTile, stateOf } from "./spot.js";

export const lacksOwner = (photo) => photo.spots.some((spot) => spot.counts && !spot.player);

export function photoPanel(photo, game) {
  const give = (player) => send(put, `/photos/${photo.id}/player`, { player });
  return h(
    "section.panel.review-photo",
    { key: photo.id, id: `photo-${photo.id}`, tabindex: -1, "aria-label": photo.name },
    h(
      "header",
      { class: !photo.player && "is-unowned" },
      h("h2", t("review.whose")),
      playerButtons(t("review.whose"), game, photo.player, give),
    ),
    h(
      "figure",
      marked(photo),
      h(
        "figcaption",
        h("span.hint", [photo.name, photo.time].filter(Boolean).join(" · ")),
        button(t("review.other_game"), () => move(photo, game), { look: "small ghost", title: t("review.move") }),
        iconButton("bin", t("review.remove_photo"), () => takeAway(photo), { look: "small ghost" }),
      ),
    ),
    photo.waiting ? waiting(t("review.waiting")) : found(photo, game),
  );
}

/** The objects that the players added during the count, which are in none of the review's photos. */
export function addedPanel(game) {
  const tile = ({ id, player, card, picture }) =>
    h(
      "li.review-spot",
      { key: id },
      playerTag(playerNamed(player, game)),
      h(".review-pair", objectPicture({ picture, thumbnail: picture }), cardFace(card ?? {})),
    );
  return h("section.panel.stack", h("h2", t("review.added")), h("ul.review-spots", game.added.map(tile)));
}

export function showPlace(id) {
  const element = document.getElementById(id);
  element?.scrollIntoView({ block: "center" });
  element?.focus({ preventScroll: true });
}

function found(photo, game) {
  const missed = h(
    "li.review-missed",
    button(t("review.missed"), () => addMissed(photo), { look: "small", icon: "plus" }),
  );
  return h(
    ".stack",
    photo.problem &&
      notice(
        photo.problem,
        { problem: true },
        button(t("review.retry"), () => send(post, "/retry"), { look: "small" }),
      ),
    !photo.problem && photo.spots.length === 0 && notice(t("review.note.nothing")),
    h(
      "ul.review-spots",
      photo.spots.map((spot) => spotTile(photo, spot, game)),
      missed,
    ),
  );
}

function marked(photo) {
  const [width, height] = photo.size;
  const radius = Math.max(width, height) / 38;
  const within = (value, side) => Math.min(Math.max(value, radius), side - radius);
  const mark = (spot) => {
    const [x, y, across, down] = spot.box ?? spot.frame;
    const shape = spot.outline.length
      ? spot.outline
      : spot.box
        ? [
            [x, y],
            [x + across, y],
            [x + across, y + down],
            [x, y + down],
          ]
        : [];
    const [left, top] = [...(shape.length ? shape : spot.card_corners), [x, y + down]].reduce((best, point) =>
      point[1] < best[1] ? point : best,
    );
    return h(
      "g",
      { key: spot.number, class: `is-${stateOf(spot)}`, onclick: () => showPlace(`spot-${photo.id}-${spot.number}`) },
      h("polygon.of-card", { points: spot.card_corners.join(" ") }),
      h("polygon", { points: shape.join(" ") }),
      h(
        "g",
        { transform: `translate(${within(left, width)} ${within(top - radius, height)}) scale(${radius / 10})` },
        h("circle", { r: 10 }),
        h("text", { y: 4.6 }, spot.number),
      ),
    );
  };
  return h(
    ".review-marked",
    { style: { "--shape": width / height } },
    h("img", { src: photo.picture, alt: photo.name, draggable: "false" }),
    h("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true }, photo.spots.map(mark)),
  );
}

async function takeAway(photo) {
  if (
    await confirm({
      title: t("review.remove_photo"),
      text: t("review.remove_photo_text", { photo: photo.name }),
      yes: t("review.remove"),
      danger: true,
    })
  ) {
    send(remove, `/photos/${photo.id}`);
  }
}

async function move(photo, game) {
  const numbers = review.draft.games.map(({ number }) => number);
  const view = (close) =>
    h(
      ".row",
      numbers
        .filter((number) => number !== game.number)
        .map((number) => button(t("review.game", { number }), () => close(number))),
      button(t("review.new_game"), () => close(Math.max(...numbers) + 1), { icon: "plus" }),
    );
  const number = await dialog({ title: t("review.move"), view });
  if (number) send(put, `/photos/${photo.id}/game`, { game: number });
}
