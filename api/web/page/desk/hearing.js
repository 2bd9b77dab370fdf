// The state of referee mode: the players' question and the referee's answer. Only the latest answer is shown.

import { attempt, form, post, Refusal } from "../core/api.js";
import { change } from "../core/redraw.js";
import { play } from "../core/sound.js";
import { onApp } from "../core/status.js";

export function openHearing() {
  const hearing = {
    card: "",
    tier: null,
    name: "",
    picture: null,
    target: null,
    spot: null,
    isPointing: false,
    choices: [],
    answer: null,
    problem: null,
    isBusy: false,
  };
  let latest = null;
  let lastName = null;
  let lastCard = null;
  let leftOver = null;

  // A name applies to one object, so it is cleared. A name typed since the last answer is kept for the next object.
  function leaveObject() {
    if (hearing.name === lastName) change(hearing, { name: "" });
    lastName = null;
    change(hearing, { spot: null, isPointing: false });
  }

  function drop() {
    latest?.abort();
    latest = null;
    change(hearing, { isBusy: false });
  }

  async function request(work) {
    drop();
    const mine = (latest = new AbortController());
    change(hearing, { isBusy: true, problem: null });
    try {
      await work({ signal: mine.signal });
    } catch (error) {
      if (error instanceof Refusal) change(hearing, { answer: null, problem: error.message });
      else if (error.name !== "AbortError") throw error;
      if (error.code === "desk_picture_gone") change(hearing, { picture: null, target: null, choices: [] });
    } finally {
      if (latest === mine) change(hearing, { isBusy: false });
    }
  }

  async function judge(options) {
    const { card, name, picture, target } = hearing;
    // The spot that was pointed at belonged to the previous card's trait.
    if (card !== lastCard) change(hearing, { spot: null, isPointing: false });
    [lastName, lastCard] = [name, card];
    if (card !== leftOver) leftOver = null;
    const answer = await post(
      `${picture.url}/verdict`,
      {
        card: card.trim() || null,
        name: name.trim() || null,
        target,
        spot: hearing.spot,
        is_left_over: Boolean(leftOver),
      },
      options,
    );
    if (answer.choices) lastName = null;
    if (answer.card_read && hearing.card === card) change(hearing, { card: "", tier: null });
    change(hearing, answer.choices ? { choices: answer.choices, answer: null } : { answer });
    if (answer.verdict) play(answer.verdict);
  }

  const ask = () => hearing.picture && request(judge);

  // If a verdict was unsure because a network was still loading, it is requested again once loading ends.
  let wasOnItsWay = false;
  const stopWaiting = onApp(({ model }) => {
    const isOnItsWay = Boolean(model.networks?.length);
    if (wasOnItsWay && !isOnItsWay && hearing.answer?.awaits) ask();
    wasOnItsWay = isOnItsWay;
  });

  const show = (pictureOf) =>
    request(async (options) => {
      leaveObject();
      leftOver = lastCard; // the last card carries over, unless the new picture shows a card of its own
      change(hearing, { answer: null, picture: null, target: null, choices: [] });
      change(hearing, { picture: await pictureOf(options) });
      await judge(options);
    });

  return Object.assign(hearing, {
    ask,
    close() {
      drop();
      stopWaiting();
    },
    showPhoto: (photo) => show((options) => post("/api/desk/photos", form({ photo }), options)),
    freeze: () => show((options) => post("/api/desk/frames", {}, options)),
    /** Shows a picture that a phone has sent. */
    showSent: ({ picture }) => show(() => picture),

    /**
     * `target` is a tap `[x, y]` or a box `[x, y, width, height]`, in fractions. While pointing, a tap marks a spot.
     */
    async point(target) {
      if (hearing.isPointing && target.length === 2) {
        change(hearing, { spot: target, isPointing: false });
        return ask();
      }
      const [before, said] = [{ name: hearing.name, target: hearing.target }, lastName];
      leaveObject();
      change(hearing, { target, answer: null });
      await ask();
      if (!hearing.problem || hearing.target !== target) return;
      change(hearing, before); // the tap failed, so restore the previous name and target
      lastName = said;
    },

    /** Asks again with one of the names that the referee suggested. */
    claim(name) {
      change(hearing, { name });
      return ask();
    },

    /** Clears the picture and the name. The card is kept for the next object. */
    clear() {
      drop();
      leaveObject();
      change(hearing, { picture: null, target: null, choices: [], answer: null, problem: null, name: "" });
    },

    /** Resolves to the learned object, or to `undefined` if the lesson was refused. */
    async teach(lesson) {
      const learned = await attempt(() => post(`${hearing.picture.url}/lesson`, { ...lesson, target: hearing.target }));
      if (learned && lesson.name) change(hearing, { name: "" });
      if (learned) ask();
      return learned;
    },
  });
}
