// The discussion of one object (rule R15): what it is, what the referee found, and the controls to plead or rule.

import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { button, photoButton } from "../parts/button.js";
import { cardFace } from "../parts/card.js";
import { aiming, isPointable, spotMark, spotOf } from "../parts/evidence.js";
import { formOf, textField } from "../parts/fields.js";
import { notice } from "../parts/frame.js";
import { objectPicture } from "../parts/object.js";
import { playerTag } from "../parts/pawn.js";
import { reasons, verdictMark, verdictStamp } from "../parts/verdict.js";
import { showToLaptop } from "../show/again.js";
import { act, notePleading } from "./actions.js";
import { cardOf, placementOf, playerOf, standing, usesLaptop, usesWebcam } from "./facts.js";
import { sendPhoto } from "./outbox.js";
import { nameQuestion } from "./questions.js";
import { showToWebcam } from "./showing.js";

export const MAX_NAME_LENGTH = 60;

export function cardAndObject(placement) {
  const picture = objectPicture(placement, { large: true, withEvidence: !placement.awaiting });
  return h(".card-and-object", cardFace(cardOf(placement)), picture);
}

export function stampOf(placement) {
  const verdict = standing(placement);
  return verdict && verdictStamp(verdict.outcome, verdict.label);
}

export function findings(game, placement, { stamped = true } = {}) {
  const twin = placementOf(game, placement.same_object_as);
  const cardHolder = placementOf(game, placement.same_card_as);
  const { judgement, awaiting, ruling, contested } = placement;
  const model = status.app.model.status;
  return h(
    ".findings",
    { "aria-live": "polite" },
    stamped && stampOf(placement),
    placement.danger && notice(placement.danger, { problem: true }),
    placement.after_the_finish && notice(t("hearing.after_finish")),
    bothPictures(placement),
    cardHolder && notice(t("hearing.card_twice", { player: cardHolder.player }), {}, objectPicture(cardHolder)),
    ruling !== null &&
      (contested
        ? h("p", t(ruling ? "hearing.accepted_before" : "hearing.refused_before"))
        : h("p.hint", t(judgement ? "hearing.table_over_camera" : "hearing.table_decided"))),
    ruling === null && placement.left_to_camera && h("p.hint", t("hearing.left_to_referee")),
    placement.claimed_name &&
      h("p.hint", t("hearing.claimed", { player: placement.player, name: placement.claimed_name })),
    judgement && !awaiting && reasons(judgement),
    !judgement && !awaiting && ruling === null && h("p", placement.card ? placement.note : t("hearing.card_unread")),
    awaiting && ruling === null && model !== "ready" && h("p", t(`hearing.model_${model}`)),
    !placement.tier && !placement.card && h("p.hint", t("hearing.points_unknown")),
    ruling === null &&
      placement.doubt_forfeited &&
      placement.verdict === "unsure" &&
      !awaiting &&
      h("p", t("hearing.stays_lost")),
    twin &&
      notice(t("hearing.used_twice", { player: twin.player, card: twin.card?.text ?? "?" }), {}, objectPicture(twin)),
    votes(game, placement),
  );
}

/** A plea could show a different object, so the players see the original picture beside the new one. */
export function bothPictures(placement) {
  const figure = (picture, caption) => h("figure", objectPicture(picture), h("figcaption", caption));
  return (
    placement.needs_consent &&
    h(
      ".both-pictures",
      h("p", t("hearing.same_object")),
      figure({ picture: placement.former_picture }, t("hearing.before")),
      figure({ picture: placement.picture }, t("hearing.now")),
    )
  );
}

export const whatIsIt = (placement) => nameQuestion(placement, () => plead(placement));

export function rulingButtons(placement, { look } = {}) {
  const rule = (accept, label, colour, icon) =>
    button(label, () => act("rule", { placement: placement.id, accept }), {
      look: `${colour} ${look ?? ""}`,
      icon,
      "aria-pressed": placement.ruling === accept && !placement.contested,
    });
  return h(".ruling", rule(true, t("hearing.accept"), "green", "yes"), rule(false, t("hearing.refuse"), "red", "no"));
}

export function votes(game, placement) {
  const vote = ([name, accept]) =>
    h("li", { key: name }, playerTag(playerOf(game, name)), verdictMark(accept ? "yes" : "no"));
  const cast = Object.entries(placement.votes ?? {});
  return cast.length > 0 && h("ul.votes", { "aria-label": t("hearing.votes") }, cast.map(vote));
}

function pointing({ picture, picture_size: size, spot }, state, onpoint) {
  const attributes = {
    style: { "--shape": size[0] / size[1] },
    tabindex: 0,
    role: "application",
    "aria-label": t("hearing.point_hint"),
    onclick: (event) => onpoint(spotOf(event)),
    onkeydown: aiming(state, onpoint),
  };
  return [
    h("p", t("hearing.point_hint")),
    h(
      ".live-picture.pointable.plea-picture",
      attributes,
      h("img", { src: picture, alt: "", draggable: "false" }),
      spot && spotMark(spot),
      spotMark(state.sight, "sight"),
    ),
  ];
}

export async function plead(placement) {
  const { id, player, claimed_name: claimed, picture, judgement } = placement;
  const state = { name: claimed ?? "", sight: [0.5, 0.5] };
  const mayPoint = picture && isPointable(judgement);
  const { game } = status;
  const view = (close) => {
    const typing = {
      autofocus: !mayPoint, // a phone's keyboard would hide the picture
      maxlength: MAX_NAME_LENGTH,
      required: !claimed,
      placeholder: t("hearing.name_example"),
      autocapitalize: "off",
    };
    const send = (request) => () => close(request);
    return [
      mayPoint && pointing(placement, state, (spot) => send(() => act("plead", { placement: id, spot }))()),
      formOf(
        send(() => act("plead", { placement: id, claimed_name: state.name })),
        textField(t("hearing.it_is"), state.name, (name) => change(state, { name }), typing),
        h(".actions", button(t("hearing.judge_again"), null, { look: "primary", icon: "whistle" })),
      ),
      h("h3", t(picture ? "hearing.show_again" : "hearing.show")),
      h("p.hint", t("hearing.consent_needed")),
      h(
        ".row",
        usesLaptop(game) &&
          button(
            t("hearing.to_laptop"),
            send(() => showToLaptop({ id, player }, state.name)),
            { icon: "webcam" },
          ),
        usesWebcam(status.game) &&
          button(
            t("hearing.to_webcam"),
            send(() => showToWebcam(id, "object")),
            { icon: "webcam" },
          ),
        photoButton(
          t("hearing.by_photo"),
          (photo) => {
            const sending = sendPhoto(game, { placement: id, photo, name: state.name }, player);
            close(() => sending); // the dialog may have gone while the camera was open
          },
          { capture: !status.isHost },
        ),
      ),
    ];
  };
  const noted = notePleading(id, true);
  const request = await dialog({ title: t("hearing.plead_title", { player }), view });
  await request?.();
  if (await noted) notePleading(id, false);
}
