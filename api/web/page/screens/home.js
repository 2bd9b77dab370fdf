import { attempt, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { address, goInstead, stylesheet } from "../core/router.js";
import { followGame, status } from "../core/status.js";
import { language, listed, t } from "../core/text.js";
import { createGame, HUNT } from "../game/creation.js";
import { button } from "../parts/button.js";
import { cardFace, paintDrop } from "../parts/card.js";
import { mascot } from "../parts/drawings.js";
import { heading, languageButton, notices, soundButton } from "../parts/frame.js";
import { icon } from "../parts/icons.js";
import { logo } from "../parts/logo.js";
import { SCREENS } from "../screens.js";
import { printButton } from "../setup/deck.js";
import { setAside } from "./set-aside.js";

await stylesheet("home.css", import.meta.url);

export function open() {
  followGame(null);
  const state = { isLeaving: false };
  return { view: () => view(state) };
}

/** A hunt with no set-up at all. */
function firstTry() {
  return createGame({ ...HUNT, players: [t("hunt.us")], language: language(), first_card: t("paint.red") });
}

async function watchDemo() {
  const demo = await attempt(() => post("/api/demo"));
  if (demo) location.assign(demo.url);
}

function view(state) {
  const { game, app } = status;
  if (app.started_from) location.replace(app.started_from);
  else if (app.demo && game) goInstead("game", game.id);
  // The next screen may take a moment to come, and a second click must not start a second game.
  const once = (leave) => async () => {
    if (state.isLeaving) return;
    change(state, { isLeaving: true });
    change(state, { isLeaving: Boolean(await leave()) });
  };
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
          unfinished && h("p.hint", unfinishedText(game)),
          h(
            "button.button.first-try",
            { type: "button", onclick: once(firstTry) },
            paintDrop("red"),
            h("span", h("b", t("home.first_try")), h("small", t("home.first_try_hint"))),
          ),
          h(
            ".row",
            button(t("home.demo"), once(watchDemo), { look: "small ghost", icon: "webcam" }),
            printButton({ deck: null }, "small ghost"),
          ),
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

const unfinishedText = ({ hunt, players }) =>
  hunt ? t("home.unfinished_hunt") : t("home.unfinished", { players: listed(players.map(({ name }) => name)) });

function tileOf(name, picture) {
  return h(
    "a.tile.panel",
    { href: address(name) },
    h("span.disc", icon(picture)),
    h("b", t(`home.${name}`)),
    h("small", t(`home.${name}_hint`)),
  );
}
