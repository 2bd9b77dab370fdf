// A player's score breakdown, as text.

import { h } from "../core/dom.js";
import { counted, t } from "../core/text.js";
import { signed } from "../game/facts.js";

const ABOUT_THE_SUM = ["pawn_on_sum", "ahead", "behind", "level"];

export function lineText(account, { step, square, squares }) {
  const start = account.head_start ?? 0;
  const key = `ledger.${step}${start && ABOUT_THE_SUM.includes(step) ? "_with_start" : ""}`;
  return t(key, { square, sum: account.card_sum + start, count: -squares, head_start: start });
}

/** Explains every square gained or lost, with the objects grouped by outcome. */
export function ledgerSummary(account) {
  const [start, check, ...rest] = account.lines;
  const row = (text, figure) => h("li", h("span", text), h("b", figure));
  const group = (step) => {
    const lines = rest.filter((line) => line.step === step);
    const squares = lines.reduce((sum, line) => sum + line.squares, 0);
    const text = lines[0].rule === "R15" ? counted(`count.${step}`, lines.length) : lineText(account, lines[0]);
    return row(text, squares ? signed(squares) : "·");
  };
  return h(
    "ul.ledger",
    account.level && row(t(`ledger.as_${account.level}`), "·"),
    row(lineText(account, start), start.square),
    check.step !== "level" && row(lineText(account, check), check.squares ? signed(check.squares) : "·"),
    [...new Set(rest.map(({ step }) => step))].map(group),
    !rest.some(({ step }) => step.endsWith("discards")) && row(t("count.no_discards"), "·"),
    h("li.total", h("span", t("count.final_square")), h("b", account.points)),
  );
}
