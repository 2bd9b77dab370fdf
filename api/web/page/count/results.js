// A finished game: the podium and the awards, the keepsakes, then every player's account with its pictures.

import { confirm, dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { address } from "../core/router.js";
import { status } from "../core/status.js";
import { dated, t } from "../core/text.js";
import { act, gamePath, makeCurrent } from "../game/actions.js";
import { awardList } from "../game/awards.js";
import { playAgain } from "../game/creation.js";
import { playerOf } from "../game/facts.js";
import { feedItem } from "../game/feed-item.js";
import { cardAndObject, findings } from "../game/hearing.js";
import { confetti, headline, podium } from "../game/podium.js";
import { button } from "../parts/button.js";
import { frame, soundButton } from "../parts/frame.js";
import { playerTag, tinted } from "../parts/pawn.js";
import { hasPictures, keepsakes } from "./keepsakes.js";
import { ledgerSummary } from "./ledger.js";

export function results(game) {
  const reopen = async () => {
    const question = { title: t("results.reopen_title"), text: t("results.reopen_text"), yes: t("results.reopen_yes") };
    if (!((await confirm(question)) && (game.current || (await makeCurrent())))) return;
    act("undo", { entry: game.undo?.id });
  };
  const tools = !status.app.demo && [
    button(t("results.reopen"), reopen, { look: "ghost small", icon: "undo" }),
    button(t("history.export"), gamePath("export"), { look: "ghost small", icon: "download", download: true }),
  ];
  return frame(
    {
      title: dated(game.created_at),
      back: game.current ? address() : address("history"),
      tools: [tools, soundButton()],
      look: "results",
    },
    game.current && confetti(),
    h(
      ".crowning",
      h("h2", { role: "alert" }, headline(game)),
      h(".honours", podium(game), awardList(game)),
      next(game),
    ),
    keepsakes(game),
    h(
      ".accounts",
      game.ledger.accounts.map((account) => accountPanel(game, account)),
    ),
  );
}

function next(game) {
  const { demo, started_from: home } = status.app;
  if (demo && !home) return h("p.lead", t("results.demo_over"));
  const goDown = () => {
    document.querySelector(".put-back h2").focus({ preventScroll: true });
    document.querySelector(".keepsakes").scrollIntoView({ behavior: "smooth" });
  };
  return h(
    ".row.centred",
    demo
      ? button(t("results.your_turn"), home, { look: "primary big", icon: "play" })
      : button(t("results.rematch"), () => playAgain(game), { look: "primary big", icon: "again" }),
    hasPictures(game) && button(t("results.keepsakes"), goDown, { look: "big", icon: "photos" }),
  );
}

function accountPanel(game, account) {
  const player = playerOf(game, account.player);
  const placements = game.placements.filter((placement) => placement.player === player.name && placement.counts);
  const look = (placement) => () =>
    dialog({
      title: t("table.object_of", { player: player.name }),
      view: () => [cardAndObject(placement), findings(game, placement)],
    });
  return h(
    "section.seat",
    { style: tinted(player), "aria-label": player.name },
    h("header", h("h2", playerTag(player)), h("b.score", account.points)),
    h(
      ".account",
      !game.hunt && ledgerSummary(account),
      h(
        "ol",
        placements.map((placement) => h("li", feedItem(game, placement, look(placement)))),
      ),
    ),
  );
}
