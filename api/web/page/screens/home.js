// The home screen: three main links, a quick first game, and a menu for the rest.

import { attempt, post } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change } from "../core/redraw.js";
import { address, goInstead, stylesheet } from "../core/router.js";
import { followGame, status } from "../core/status.js";
import { language, listed, t } from "../core/text.js";
import { createGame, HUNT, isUntouched } from "../game/creation.js";
import { button } from "../parts/button.js";
import { cardFace, paintDrop } from "../parts/card.js";
import { mascot } from "../parts/drawings.js";
import { heading, languageButton, notices, soundButton } from "../parts/frame.js";
import { icon } from "../parts/icons.js";
import { logo } from "../parts/logo.js";
import { printButton } from "../setup/deck.js";
import { offerOfflinePlay } from "./offline.js";
import { setAside } from "./set-aside.js";

await stylesheet("home.css", import.meta.url);

const DOORS = { setup: "play", desk: "whistle", count: "box" };
const IN_THE_MENU = { rules: "book", history: "trophy", review: "photos", learned: "bulb" };

export function open() {
  followGame(null);
  const state = { isLeaving: false };
  return { view: () => view(state) };
}

/** Starts a hunt with no set-up. */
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
  const unfinished = game && game.phase !== "closed" && !(game.origin === "shown" && isUntouched(game));
  return h(
    ".frame.home",
    h(
      "header.bar",
      h(
        ".tools",
        soundButton(),
        languageButton(),
        button(t("table.menu"), () => menu(once), { look: "ghost", icon: "menu" }),
      ),
    ),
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
          unfinished &&
            h(
              ".row",
              button(t("home.resume"), address("game", game.id), { look: "primary big", icon: "play" }),
              h("p.hint", unfinishedText(game)),
            ),
          h(
            "button.button.first-try",
            { type: "button", onclick: once(firstTry) },
            paintDrop("red"),
            h("span", h("b", t("home.first_try")), h("small", t("home.first_try_hint"))),
          ),
        ),
        h(
          ".cast",
          { "aria-hidden": true },
          ["green", "yellow", "red"].map((tier) => cardFace({ tier, text: t(`home.card_${tier}`) })),
          mascot(),
        ),
      ),
      h("nav.doors", Object.entries(DOORS).map(door)),
      h("p.hint.centred", t("home.unofficial")),
    ),
  );
}

const unfinishedText = ({ hunt, players }) =>
  hunt ? t("home.unfinished_hunt") : t("home.unfinished", { players: listed(players.map(({ name }) => name)) });

function door([name, picture]) {
  return h(
    "a.door.panel",
    { href: address(name) },
    h("span.disc", icon(picture)),
    h("b", t(`home.${name}`)),
    h("small", t(`home.${name}_hint`)),
  );
}

function menu(once) {
  const view = (close) =>
    h(
      ".menu",
      Object.entries(IN_THE_MENU).map(([name, icon]) => button(t(`home.${name}`), address(name), { icon })),
      printButton({ deck: null }, null),
      button(t("offline.title"), () => (close(), offerOfflinePlay()), { icon: "download" }),
      button(t("home.demo"), once(watchDemo), { icon: "webcam" }),
    );
  return dialog({ title: t("table.menu"), view });
}
