// The verdict, and what was looked at.

import { h } from "../core/dom.js";
import { status } from "../core/status.js";
import { t } from "../core/text.js";
import { button } from "../parts/button.js";
import { cardChip, PAINTS } from "../parts/card.js";
import { mascot } from "../parts/drawings.js";
import { notice, waiting } from "../parts/frame.js";
import { certainty, reasons, verdictStamp } from "../parts/verdict.js";
import { forget, nameOf, portrait } from "./learned-object.js";
import { askLesson } from "./lesson.js";

const MOST_BARS = 3;

export function findings(hearing) {
  return h("section.panel.desk-findings", { "aria-live": "polite" }, contentOf(hearing));
}

function contentOf(hearing) {
  const { answer, isBusy, problem } = hearing;
  if (isBusy) return resting(waiting(t(status.app.model.status === "preparing" ? "desk.warming_up" : "desk.looking")));
  if (problem) return resting(notice(problem, { problem: true }));
  if (!answer && hearing.choices.length) return resting(h("p", t("desk.which")));
  if (!answer) return resting(h("p", t(hearing.card.trim() ? "desk.need_picture" : "desk.idle")));
  return h(
    ".desk-answer",
    { key: "answer", created: reveal },
    h(
      "header",
      answer.verdict && verdictStamp(answer.verdict),
      h(
        ".desk-subject",
        h("h2", answer.object?.name ?? t("object.none")),
        answer.card && cardChip(answer.card_read ?? { text: answer.card, tier: hearing.tier }),
      ),
      answer.teachable && button(t("disagree.open"), () => askLesson(hearing), { icon: "speech", look: "small" }),
    ),
    reasons(answer),
    answer.suggested_names && nameQuestion(hearing, answer.suggested_names),
    remarks(answer),
    answer.warnings.map((warning) => notice(warning)),
    answer.learned && memory(hearing, answer.learned),
    answer.object && !answer.fault && certainty(answer, lookedAt(answer.object)),
  );
}

// On a narrow screen the answer is below the picture, so it is scrolled into view.
const reveal = (answer) => answer.querySelector(".reasons").scrollIntoView({ block: "nearest" });

const resting = (message) => h(".desk-resting", mascot(), message);

function nameQuestion(hearing, names) {
  return h(
    ".stack.desk-names",
    { role: "group", "aria-label": t("desk.what_is_it") },
    h("h3", t("desk.what_is_it")),
    h(
      ".row",
      names.map((name) => button(name, () => hearing.claim(name), { key: name })),
    ),
  );
}

function remarks({ card, card_read: read, verdict, fault, suggested_names: names }) {
  const keys = [
    read && "desk.card_read",
    verdict === "unsure" && !fault && !names && "desk.table_decides",
    !card && (fault ? `reason.see_${fault}` : "desk.need_card"),
  ];
  return (
    keys.some(Boolean) &&
    h(
      "p.hint",
      keys
        .filter(Boolean)
        .map((key) => t(key))
        .join(" "),
    )
  );
}

function memory(hearing, learned) {
  const action = learned.recognised
    ? button(t("learned.forget"), async () => (await forget(learned)) && hearing.ask(), {
        icon: "bin",
        look: "small ghost",
      })
    : button(t("desk.same"), () => hearing.teach({ same_as: learned.id }), { icon: "yes", look: "small" });
  return h(
    ".desk-memory",
    portrait(learned),
    h("p", t(learned.recognised ? "desk.recognised" : "desk.resembles"), " ", h("b", nameOf(learned))),
    action,
  );
}

function lookedAt({ likely_names: names, colour_shares: colours }) {
  const painted = colours.map(({ colour, share }) => ({ name: t(`paint.${colour}`), share, paint: PAINTS[colour] }));
  return h(".desk-looked", bars(t("desk.names"), merged(names)), bars(t("desk.colours"), painted));
}

/** Adds up the shares of entries with the same name, such as two kinds of "knife". */
function merged(names) {
  const shares = new Map();
  for (const { name, share } of names) shares.set(name, (shares.get(name) ?? 0) + share);
  return [...shares].map(([name, share]) => ({ name, share })).sort((one, other) => other.share - one.share);
}

function bars(title, rows) {
  const bar = ({ name, share, paint }) =>
    h(
      "li",
      h("span", name),
      h("small", t("desk.percent", { percent: Math.round(100 * share) })),
      h("i", { style: { "--share": share, "--paint": paint } }),
    );
  return rows.length > 0 && h("div", h("h3", title), h("ul", rows.slice(0, MOST_BARS).map(bar)));
}
