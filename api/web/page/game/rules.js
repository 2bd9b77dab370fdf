// The rules on one screen.

import { h } from "../core/dom.js";
import { counted, t } from "../core/text.js";
import { cardBack, cardFace, TIERS } from "../parts/card.js";
import { applePicture, WAY_SKETCHES } from "../parts/drawings.js";
import { hourglass } from "../parts/hourglass.js";
import { crown } from "../parts/icons.js";
import { pawn } from "../parts/pawn.js";

const ANY_GAME = {
  tiers: TIERS,
  variant: "standard",
  verdicts: "classic",
  cards: "paper",
  webcam: true,
  rooms: "",
  players: [],
};

/** Worded for the way in which `game` is played. */
export function rules(game = ANY_GAME) {
  if (game.hunt) return huntRules();
  const way = game.laptop ? "laptop" : game.webcam ? game.cards : "photo";
  const step = (name, drawing, text = t(`rules.${name}_text`)) =>
    h(
      "li.panel",
      h(".picture", { class: name, "aria-hidden": true }, drawing),
      h("h2", t(`rules.${name}`)),
      h("p", text),
    );
  const notes = [
    game.pawns === "players" && t("rules.own_board"),
    t("rules.discard"),
    ...game.players.map(fairness),
    game.variant !== "standard" && t(`rules.${game.variant}`),
    game.players.some(({ members }) => members.length) && t("rules.teams"),
    game.rooms ? t("rules.rooms", { rooms: game.rooms }) : t("rules.agree_rooms"),
  ];
  return h(
    ".rules",
    h(
      "ol",
      step(
        "draw",
        game.tiers.map(cardBack),
        t(
          game.auto_draw
            ? "rules.draw_auto_text"
            : game.tiers.includes("red")
              ? "rules.draw_text"
              : "rules.draw_gentle_text",
        ),
      ),
      step("find", [cardFace({ tier: "yellow", text: t("rules.example") }), applePicture()], t(`rules.find_${way}`)),
      step("challenge", [hourglass(0.6, false), h("b", t("challenge.shout"))]),
      step("end", h(".winner", crown(), pawn({ name: "", colour: "pink" })), t(`rules.end_${game.verdicts}`)),
    ),
    h(
      "ul.small-print",
      notes.map((note) => note && h("li", note)),
    ),
  );
}

export const huntRules = () =>
  h(".stack.centred.about-hunt", WAY_SKETCHES.laptop(), h("h2", t("hunt.title")), h("p", t("hunt.rules")));

function fairness({ name, level, head_start: start }) {
  const parts = [level !== "standard" && t(`rules.as_${level}`), start > 0 && counted("rules.head_start", start)];
  return parts.some(Boolean) && t("rules.level", { player: name, what: parts.filter(Boolean).join(" ") });
}
