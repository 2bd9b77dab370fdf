// A verdict always has a sign and a word beside its colour. An outcome is yes, no, unsure or waiting.

import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { icon } from "./icons.js";

export function verdictBadge(outcome, label = t(`outcome.${outcome}`)) {
  return h("span.verdict", { class: `is-${outcome}` }, icon(outcome), h("span", label));
}

/** A large verdict badge, animated like a rubber stamp. */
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

/** Each trait's answer from a verdict's JSON, plus the claimed name's unless a letter trait already covers it. */
function answersOf({ traits, claim }) {
  const byName = traits.some(({ trait }) => [...trait].length === 1);
  return [...traits, ...(claim && !byName ? [{ ...claim, trait: claim.name }] : [])];
}

export function reasons(verdict) {
  const line = ({ trait, verdict: outcome, reason }) =>
    h("li", verdictMark(outcome), h("p", h("b", trait), " ", reason));
  return h("ul.reasons", answersOf(verdict).map(line));
}

/** The confidence figures, in a collapsed section. */
export function certainty(verdict, ...more) {
  const line = ({ trait, verdict: outcome, confidence }) => {
    const figure = outcome !== "unsure" && `, ${t("outcome.sure", { percent: Math.round(100 * confidence) })}`;
    return h("li", h("b", trait), " · ", t(`outcome.${outcome}`), figure);
  };
  return h("details.certainty", h("summary", t("outcome.details")), h("ul", answersOf(verdict).map(line)), more);
}
