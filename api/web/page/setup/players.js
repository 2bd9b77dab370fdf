import { confirm, dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { change, redraw } from "../core/redraw.js";
import { t } from "../core/text.js";
import { MAX_NAME_LENGTH } from "../game/hearing.js";
import { button, iconButton } from "../parts/button.js";
import { choice } from "../parts/fields.js";
import { pawn, PAWN_COLOURS } from "../parts/pawn.js";
import { addPlayer, MAX_PLAYERS, MIN_PLAYERS, rename } from "./draft.js";
import { levelButton } from "./level.js";

const MAX_MEMBER_LENGTH = 28; // two members' names must fit in one team name

export function playersPanel(draft, mayBeAlone) {
  const sides = [
    { value: false, label: t("setup.alone") },
    { value: true, label: t("setup.in_teams") },
  ];
  const add = () => {
    addPlayer(draft);
    redraw();
    queueMicrotask(() => focusName(draft.players.length - 1));
  };
  return h(
    "section.panel.players",
    h("h2", t("setup.who")),
    h(
      "ol",
      draft.players.map((player, index) => row(draft, player, index, index < (mayBeAlone ? 1 : MIN_PLAYERS))),
    ),
    draft.players.length < MAX_PLAYERS &&
      button(t(draft.teams ? "setup.add_team" : "setup.add_player"), add, { icon: "plus", look: "ghost" }),
    choice(t("setup.sides"), sides, draft.teams, (teams) => change(draft, { teams }), { look: "unlabelled" }),
  );
}

export function focusName(index) {
  document.querySelectorAll(".players li")[index]?.querySelector("input").focus();
}

function row(draft, player, index, isNeeded) {
  const number = index + 1;
  const input = (field, label) =>
    h("input", {
      type: "text",
      value: player[field],
      placeholder: label,
      "aria-label": label,
      autocomplete: "off",
      autocapitalize: "words",
      spellcheck: "false",
      maxlength: draft.teams ? MAX_MEMBER_LENGTH : MAX_NAME_LENGTH,
      required: isNeeded && field === "name",
      oninput: ({ target }) => (rename(draft, player, field, target.value), redraw()),
      onkeydown: goToNextName,
    });
  const leave = async () => {
    const name = [player.name, draft.teams && player.partner].filter((it) => it && it.trim()).join(" & ");
    const question = { title: t("setup.remove_named", { player: name }), yes: t("setup.remove_yes"), danger: true };
    if (name && !(await confirm(question))) return;
    change(draft, { players: draft.players.filter((other) => other !== player) });
  };
  const colourLabel = t("setup.colour_of", { number, colour: t(`paint.${player.colour}`) });
  return h(
    "li",
    h(
      "button.pawn-button",
      { type: "button", onclick: () => chooseColour(draft, player), "aria-label": colourLabel, title: colourLabel },
      pawn(player),
    ),
    input("name", t(draft.teams ? "setup.sitter" : "setup.player", { number })),
    draft.teams && input("partner", t("setup.runner", { number })),
    levelButton(draft, player, number),
    draft.players.length > MIN_PLAYERS &&
      iconButton("no", t("setup.remove_player", { number }), leave, { look: "ghost small" }),
  );
}

// Enter moves on to the next blank name, and only then to the next screen.
function goToNextName(event) {
  const inputs = [...document.querySelectorAll(".players input[type=text]")];
  const next = inputs.slice(inputs.indexOf(event.target) + 1).find((input) => !input.value);
  if (event.key !== "Enter" || !next || !event.target.value) return;
  event.preventDefault();
  next.focus();
}

async function chooseColour(draft, player) {
  const option = (close) => (colour) =>
    h(
      "button.pawn-button",
      { type: "button", autofocus: colour === player.colour, onclick: () => close(colour) },
      pawn({ ...player, colour }),
      t(`paint.${colour}`),
    );
  const colour = await dialog({
    title: t("setup.choose_colour"),
    view: (close) => h(".colours", Object.keys(PAWN_COLOURS).map(option(close))),
  });
  if (!colour) return;
  const owner = draft.players.find((other) => other.colour === colour);
  if (owner) owner.colour = player.colour;
  change(player, { colour });
}
