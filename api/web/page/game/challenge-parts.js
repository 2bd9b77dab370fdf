// What every screen shows of a challenge.

import { h } from "../core/dom.js";
import { t } from "../core/text.js";
import { cardBack, cardFace } from "../parts/card.js";
import { hourglass } from "../parts/hourglass.js";
import { sandLeft } from "./clock.js";

const HURRY_SECONDS = 5;

export const shout = () => h("span.shout", t("challenge.shout"));

export function callText({ caller, line }) {
  return caller ? t(`challenge.crossed_${line}`, { player: caller }) : t(`challenge.line_${line}`);
}

export function challengeCard({ card, tier, stage }) {
  if (!card && stage === "called") return cardBack(tier);
  return h(".dealt-card", { key: card?.text }, cardFace(card ?? { tier }));
}

export function sand(game) {
  const { challenge, house } = game;
  const left = sandLeft(challenge);
  if (left === null) return h(".sand", hourglass(0.6, false), h("p", t("challenge.own_hourglass")));
  const share = Math.min(1, left / (house.hourglass_seconds ?? left));
  return h(
    ".sand",
    { class: left <= HURRY_SECONDS && left > 0 && !challenge.paused && "hurry" },
    hourglass(share, !challenge.paused),
    h("b.shout", { role: "timer" }, Math.ceil(left)),
    challenge.paused && h("p", t("challenge.paused")),
    left === 0 && h("p", t("challenge.time_up")),
  );
}
