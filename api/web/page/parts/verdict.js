// A verdict always has a sign and a word beside its colour. An outcome is yes, no, unsure or waiting.

import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { icon } from "./icons.js";

export function verdictBadge(outcome, label = t(`outcome.${outcome}`)) {
  return h("span.verdict", { class: `is-${outcome}` }, icon(outcome), h("span", label));
}

/** The large one, which lands like a rubber stamp. */
export function verdictStamp(outcome, label = t(`outcome.${outcome}`)) {
  return h("span.verdict.stamp", { key: outcome + label, class: `is-${outcome}` }, icon(outcome), h("span", label));
}

export function verdictMark(outcome) {
  return h(
    "span.verdict.mark",
    { class: `is-${outcome}`, role: "img", "aria-label": t(`outcome.${outcome}`) },
    icon(outcome),
  );
}

/** Each trait's reason, from a verdict's JSON. A claimed name gets a line if no letter has dealt with it. */
export function reasons(verdict) {
  const byName = verdict.traits.some(({ trait }) => [...trait].length === 1);
  const answers = [
    ...verdict.traits,
    ...(verdict.claim && !byName ? [{ ...verdict.claim, trait: verdict.claim.name }] : []),
  ];
  const line = ({ trait, verdict: outcome, reason, confidence }) =>
    h(
      "li",
      verdictMark(outcome),
      h(
        "p",
        h("b", trait),
        " ",
        reason,
        " ",
        outcome !== "unsure" && h("small", t("outcome.sure", { percent: Math.round(100 * confidence) })),
      ),
    );
  return h("ul.reasons", answers.map(line));
}
