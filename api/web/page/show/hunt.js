// A hunt: one card for everybody, the mirror, and the clock.

import { h } from "../core/dom.js";
import { counted, t } from "../core/text.js";
import { act } from "../game/actions.js";
import { hearButton } from "../game/aloud.js";
import { clockFace, huntLeft } from "../game/clock.js";
import { pileChoice } from "../game/piles.js";
import { button, iconButton } from "../parts/button.js";
import { cardFace } from "../parts/card.js";
import { gameBar, gameNotices } from "../table/bar.js";
import { feed } from "../table/feed.js";
import { addForAnyone } from "../table/missed.js";
import { isPaused } from "./booth.js";
import { boothMirror, keyButtons } from "./mirror.js";

const HURRY_SECONDS = 10;

export function huntScreen(game) {
  return h(
    ".frame.table.hunting",
    gameBar(game, t("show.title_hunt")),
    gameNotices(game),
    h(
      "main",
      card(game),
      h(".hunt-camera", game.laptop ? [boothMirror(game), keyButtons(game)] : foundButton(game)),
      h(".hunt-side", score(game), feed(game)),
    ),
  );
}

const foundButton = (game) =>
  button(t("table.add_object"), () => addForAnyone(game), { look: "primary big", icon: "plus" });

function card(game) {
  const [player] = game.players; // all players hold the same card
  const { hand } = player;
  return h(
    ".hunt-card",
    h(".hand", hand && h(".dealt-card", { key: hand.card.id }, cardFace(hand.card))),
    pileChoice(game, player),
    h(
      ".row.centred",
      button(t("show.skip"), () => act("discard", { player: player.name }), { icon: "next", disabled: !hand }),
      hearButton(player),
      game.laptop && iconButton("plus", t("table.add_object"), () => addForAnyone(game), { look: "small ghost" }),
    ),
  );
}

function score(game) {
  const { finds, record } = game.hunt;
  const left = huntLeft(game);
  return h(
    ".hunt-score.panel",
    h(
      "b.time",
      { role: "timer", "aria-label": t("show.time_left"), class: left <= HURRY_SECONDS && "hurry" },
      clockFace(left),
    ),
    h(
      ".clock-tools",
      isPaused(game)
        ? iconButton("play", t("challenge.resume"), () => act("resume_hourglass"), { look: "primary" })
        : iconButton("pause", t("challenge.pause"), () => act("pause_hourglass"), { look: "small" }),
      iconButton("flag", t("table.end"), () => act("end_game"), { look: "small" }),
    ),
    h("b.finds", { key: finds }, counted("show.found", finds)),
    record > 0 && h("small", t("show.record", { count: record })),
  );
}
