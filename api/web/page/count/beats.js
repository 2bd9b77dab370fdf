// The view for each kind of beat. A beat is one step of the final count's show.

import { h } from "../core/dom.js";
import { status } from "../core/status.js";
import { counted, t } from "../core/text.js";
import { act } from "../game/actions.js";
import { offeredCards, typeCard } from "../game/cards.js";
import { accountOf, cannotJudge, cardOf, haulOf, placementOf, playerOf, signed } from "../game/facts.js";
import { feedItem } from "../game/feed-item.js";
import { cardAndObject, findings, rulingButtons, stampOf, whatIsIt } from "../game/hearing.js";
import { pointsQuestion } from "../game/questions.js";
import { button } from "../parts/button.js";
import { cardChip, cardFace } from "../parts/card.js";
import { mascot } from "../parts/drawings.js";
import { waiting } from "../parts/frame.js";
import { objectPicture } from "../parts/object.js";
import { pawn } from "../parts/pawn.js";
import { verdictMark } from "../parts/verdict.js";
import { openCorrection } from "../table/correction.js";
import { disagreeButton } from "../table/disagree.js";
import { unassigned } from "../table/feed.js";
import { addForAnyone, addMissedObject } from "../table/missed.js";
import { ledgerSummary, lineText } from "./ledger.js";

const MOST_IN_A_ROW = 7;

export const BEATS = { haul, sum, object, total, finale };

/** A player's objects. Those that get a beat of their own later do not show their verdict yet. */
function haul(game, { player: name }, examine) {
  const placements = haulOf(game, name);
  const tile = (placement, index) => {
    const outcome = game.count.eventful.includes(placement.id) ? "waiting" : placement.stands ? "yes" : "no";
    return h(
      "li",
      { key: placement.id, style: { "--rank": index } },
      h(
        "button",
        { type: "button", onclick: () => examine(placement) },
        objectPicture(placement),
        verdictMark(outcome),
        cardChip(cardOf(placement)),
      ),
    );
  };
  const add = () => (name ? addMissedObject(playerOf(game, name)) : addForAnyone(game));
  return h(
    ".stack.centred",
    h("h2.turn", name ? t("count.turn_of", { player: name }) : t("hunt.over")),
    h("ol.haul-tiles", { class: placements.length > MOST_IN_A_ROW && "many" }, placements.map(tile)),
    h(
      ".row.centred",
      placements.length > 0 && h("p.hint", t("count.tap_to_contest")),
      button(t("count.add_missed"), add, { look: "small ghost", icon: "plus" }),
    ),
  );
}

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
  const squares = game.hunt ? 0 : (accountOf(game, player).lines.find((line) => line.placement === id)?.squares ?? 0);
  const canVote =
    placement.disputed && status.app.phones.list.some(({ seats }) => seats.some((seat) => seat !== player));
  return [
    h(
      ".on-show",
      cardAndObject(placement),
      h(".stamp-place", { "aria-live": "polite" }, stampOf(placement)),
      squares !== 0 && h("b.shout.penalty", { key: squares, class: squares > 0 && "gain" }, signed(squares)),
    ),
    h(
      ".panel.stack",
      h("h3.rule", t(placement.challenge ? "count.rule_15_challenge" : "count.rule_15")),
      findings(game, placement, { stamped: false }),
      h(
        ".stack.table-word",
        !placement.tier && pointsQuestion(placement),
        whatIsIt(placement),
        placement.disputed && h("p.hint", t("count.table_decides"), canVote && ` ${t("count.phones_vote")}`),
        rulingButtons(placement, { look: placement.settled ? "" : "big" }),
        h(
          ".row",
          !placement.card && [
            offeredCards(game, placement),
            button(t("challenge.type_card"), () => typeCard(placement), { look: "small", icon: "pencil" }),
          ],
          disagreeButton(placement, openCorrection),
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

function finale(game, _, examine) {
  const [left, unpriced] = [game.count.questions_left, game.unpriced].map((ids) =>
    ids.map((id) => placementOf(game, id)),
  );
  const [open, unjudged] = [false, true].map((is) => left.filter(({ id }) => game.unjudged.includes(id) === is));
  const acceptAll = async () => {
    for (const { id } of unjudged) if (!(await act("rule", { placement: id, accept: true }))) return;
  };
  const awaited = cannotJudge() ? 0 : open.filter(({ awaiting }) => awaiting).length;
  const item = (placement) =>
    h(
      "li",
      { key: placement.id },
      feedItem(game, placement, () => examine(placement)),
    );
  const questions = [
    unpriced.length > 0 && [h("h2", t("count.points_needed")), h("ol.undecided", unpriced.map(item))],
    game.count.pawns_in_doubt.map((name) => pawnQuestion(playerOf(game, name))),
    game.unassigned.length > 0 && h(".feed", unassigned(game)),
    unjudged.length > 0 && [
      h("h2", counted("count.unjudged", unjudged.length)),
      h("p.hint", t(game.winners.length ? "count.unjudged_hint" : "error.count_unjudged")),
      h("ol.undecided", unjudged.map(item)),
      h(".row", button(counted("count.accept_all", unjudged.length), acceptAll, { look: "small green", icon: "yes" })),
    ],
    open.length > 0 && [
      h("h2", counted("count.undecided", open.length)),
      h("p.hint", t(open.every(({ stands }) => stands) ? "count.undecided_hint" : "count.undecided_lost_hint")),
      awaited > 0 && waiting(counted("count.awaited", awaited)),
      h("ol.undecided", open.map(item)),
    ],
  ];
  return [
    h(".stack.centred", mascot(), h("h2.turn", t(game.hunt ? "hunt.drum_roll" : "count.drum_roll"))),
    questions.flat().some(Boolean) && h(".panel.stack", questions),
  ];
}

// Rule R14: a pawn that is behind its cards' total stays there, and only the players can see where it stands.
function pawnQuestion(player) {
  const { name, square, card_sum: cards, head_start: start } = player;
  const answer = (square) =>
    button(t("count.on_square", { square }), () => act("declare_pawn", { player: name, square }), { look: "small" });
  const title = t("count.pawn_in_doubt", { player: name });
  return h(
    ".question",
    { key: name, role: "group", "aria-label": title },
    h("h3", title),
    h(".row", [square, cards + start].map(answer)),
  );
}
