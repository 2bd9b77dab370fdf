import { h } from "../core/dom.js";
import { address, goInstead, stylesheet } from "../core/router.js";
import { followGame, status } from "../core/status.js";
import { listed, t } from "../core/text.js";
import { button } from "../parts/button.js";
import { cardFace } from "../parts/card.js";
import { mascot } from "../parts/drawings.js";
import { heading, languageButton, notices, soundButton } from "../parts/frame.js";
import { icon } from "../parts/icons.js";
import { logo } from "../parts/logo.js";
import { SCREENS } from "../screens.js";
import { setAside } from "./set-aside.js";

await stylesheet("home.css", import.meta.url);

export function open() {
  followGame(null);
  return { view };
}

function view() {
  const { game, app } = status;
  if (app.demo && game) goInstead("game", game.id);
  const unfinished = game && game.phase !== "closed" && game;
  return h(
    ".frame.home",
    h("header.bar", h(".tools", soundButton(), languageButton())),
    notices(),
    h(".notices", setAside()),
    h(
      "main",
      h(
        ".hero",
        h(
          ".pitch",
          heading(logo()),
          h("p.tagline", t("home.tagline")),
          h(
            ".row",
            button(t(unfinished ? "home.new_game" : "home.play"), address("setup"), {
              look: unfinished ? "big" : "primary big",
              icon: unfinished ? "plus" : "play",
            }),
            unfinished && button(t("home.resume"), address("game", game.id), { look: "primary big", icon: "play" }),
          ),
          unfinished && h("p.hint", t("home.unfinished", { players: listed(game.players.map(({ name }) => name)) })),
        ),
        h(
          ".cast",
          { "aria-hidden": true },
          ["green", "yellow", "red"].map((tier) => cardFace({ tier, text: t(`home.card_${tier}`) })),
          mascot(),
        ),
      ),
      h(
        "nav.tiles",
        Object.entries(SCREENS).map(([name, { tile }]) => tile && tileOf(name, tile)),
      ),
      h("p.hint.centred", t("home.unofficial")),
    ),
  );
}

function tileOf(name, picture) {
  return h(
    "a.tile.panel",
    { href: address(name) },
    h("span.disc", icon(picture)),
    h("b", t(`home.${name}`)),
    h("small", t(`home.${name}_hint`)),
  );
}
