// What each kind of beat shows.

import { h } from "../core/dom.js";
import { status } from "../core/status.js";
import { counted, t } from "../core/text.js";
import { typeCard } from "../game/cards.js";
import { accountOf, cannotJudge, cardOf, needsTheTable, placementOf, playerOf, signed } from "../game/facts.js";
import { feedItem } from "../game/feed-item.js";
import { exhibit, findings, pleadButton, rulingButtons, stampOf, whatIsIt } from "../game/hearing.js";
import { pointsQuestion } from "../game/questions.js";
import { button } from "../parts/button.js";
import { cardFace } from "../parts/card.js";
import { mascot } from "../parts/drawings.js";
import { waiting } from "../parts/frame.js";
import { pawn } from "../parts/pawn.js";
import { openCorrection } from "../table/correction.js";
import { lessonButton } from "../table/lesson.js";
import { strays } from "../table/feed.js";
import { addMissedObject } from "../table/missed.js";
import { ledgerSummary, lineText } from "./ledger.js";

export const BEATS = { sum, object, total, finale };

function sum(game, { player: name }) {
  const account = accountOf(game, name);
  const [pawnLine, check] = account.lines;
  const cards = game.placements.filter(
    ({ player, counts, held_back: heldBack }) => player === name && counts && !heldBack,
  );
  const figure = (label, value) => h("div", h("dt", label), h("dd", value));
  return [
    h(
      ".stack.centred",
      h("h2.turn", t("count.turn_of", { player: name })),
      h(
        ".fan",
        { style: { "--cards": cards.length } },
        cards.map((placement) => cardFace(cardOf(placement))),
      ),
    ),
    h(
      ".panel.stack",
      h("h3.rule", t("count.rule_14")),
      h(
        "dl.figures",
        figure(t("count.cards_total"), account.card_sum),
        figure(t("count.pawn_square"), pawnLine.square),
      ),
      h("p.sentence", lineText(account, check), check.squares !== 0 && h("b.move", signed(check.squares))),
      h(
        ".row",
        button(t("count.add_missed"), () => addMissedObject(playerOf(game, name)), {
          look: "small ghost",
          icon: "plus",
        }),
      ),
    ),
  ];
}

function object(game, { player, id }) {
  const placement = placementOf(game, id);
  const line = accountOf(game, player).lines.find((line) => line.placement === id);
  const canVote =
    placement.disputed && status.app.phones.list.some(({ seats }) => seats.some((seat) => seat !== player));
  return [
    h(
      ".on-show",
      exhibit(placement),
      h(".stamp-place", { "aria-live": "polite" }, stampOf(placement)),
      line.squares !== 0 &&
        h("b.shout.penalty", { key: line.squares, class: line.squares > 0 && "gain" }, signed(line.squares)),
    ),
    h(
      ".panel.stack",
      h("h3.rule", t(placement.challenge ? "count.rule_15_challenge" : "count.rule_15")),
      findings(game, placement, { stamped: false }),
      h(
        ".stack.table-word",
        !placement.tier && pointsQuestion(placement),
        whatIsIt(placement),
        placement.disputed &&
          h(
            "p.hint",
            t(placement.stands ? "count.unless_refused" : "count.unless_accepted"),
            canVote && ` ${t("count.phones_vote")}`,
          ),
        rulingButtons(placement, { look: placement.settled ? "" : "big" }),
        h(
          ".row",
          placement.card
            ? pleadButton(placement, { look: "small" })
            : button(t("challenge.type_card"), () => typeCard(placement), { look: "small", icon: "pencil" }),
          lessonButton(placement),
          button(t("count.correct"), () => openCorrection(placement, { withVerdict: false }), {
            look: "small",
            icon: "pencil",
          }),
        ),
      ),
    ),
  ];
}

function total(game, { player: name }) {
  const account = accountOf(game, name);
  return [
    h(
      ".stack.centred",
      h("h2.turn", t("count.ends_on", { player: name })),
      h(".final-square", pawn(playerOf(game, name)), h("b.shout", account.points)),
    ),
    h(".panel.stack", h("h3.rule", t("count.rule_16")), ledgerSummary(account)),
  ];
}

function finale(game, _, { jump }) {
  // To pass over a no in silence is to agree with it.
  const open = game.unsettled
    .map((id) => placementOf(game, id))
    .filter((placement) => placement.stands || placement.awaiting || needsTheTable(placement));
  const unpriced = game.unpriced.map((id) => placementOf(game, id));
  const awaited = cannotJudge() ? 0 : open.filter(({ awaiting }) => awaiting).length;
  const item = (placement) =>
    h(
      "li",
      { key: placement.id },
      feedItem(game, placement, () => jump({ kind: "object", player: placement.player, id: placement.id })),
    );
  const questions = [
    unpriced.length > 0 && [h("h2", t("count.points_needed")), h("ol.undecided", unpriced.map(item))],
    game.strays.length > 0 && h(".feed", strays(game)),
    open.length > 0 && [
      h("h2", counted("count.undecided", open.length)),
      h("p.hint", t(open.every(({ stands }) => stands) ? "count.undecided_hint" : "count.undecided_lost_hint")),
      awaited > 0 && waiting(counted("count.awaited", awaited)),
      h("ol.undecided", open.map(item)),
    ],
  ];
  return [
    h(".stack.centred", mascot(), h("h2.turn", t("count.drum_roll"))),
    questions.some(Boolean) && h(".panel.stack", questions),
  ];
}
