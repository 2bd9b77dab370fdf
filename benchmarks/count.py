"""A whole count by showing, from the home screen to the podium, through Chromium's fake camera. Simulated."""

import argparse
import itertools
import time
from collections import Counter

import numpy as np
from playwright.sync_api import expect

from api.services.check.referee import Referee
from benchmarks.card_faces import designed_face
from benchmarks.card_text import printed_lines
from benchmarks.held_up import EMPTY_HANDS, ROOMS, Props, room, scene
from benchmarks.laptop import filmed_app
from engine.cards.words import fold, initial
from tests.browser.playing import button, current_game, go_on, name_players, starting

PLAYERS, DISPUTES = ("Ana", "Bob", "Cléo", "Dan"), (3, 17, 31)
MOST_TRIES = 3
WATCHING = """
window.touches = 0;
window.stamped = null;
addEventListener("pointerdown", () => touches++, true);
new MutationObserver(() => {
  const stamp = document.querySelector(".pair-verdict .stamp:not(.is-waiting)");
  if (stamp && !stamp.seen) [stamp.seen, stamped] = [true, Date.now()];
}).observe(document, { childList: true, subtree: true });
"""


def pairs(props, word_cards, random):
    """(text, face, object, whether the card fits or None). A quarter of the cards are real, and bear one noun."""
    words, used = list(word_cards.items()), set()
    for number, (row, thing) in enumerate(props.objects(random)):
        letters = sorted({initial(name.strip(), "en") for name in row["names_en"].split(";")})
        is_bluff = random.random() < 0.2
        letter = (
            random.choice([it for it in "QXYZ" if it not in letters]) if is_bluff else initial(row["names_en"], "en")
        )
        traits = [letter, *filter(None, [row["colour"].split(";")[0]])]
        if number % 4 == 3 or (text := " + ".join(traits)) in used:
            yield *words.pop(), thing, None
        else:
            used.add(text)
            points = len(traits) + (len(traits) == 2 and random.random() < 0.5)
            yield text, designed_face(printed_lines(points, traits), points, random), thing, not is_bluff


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=40)
    parser.add_argument("--seed", type=int, default=7, help="it was developed on seed 1")
    arguments = parser.parse_args()
    referee, random = Referee.open(), np.random.default_rng(arguments.seed)
    props = Props(referee)
    word_cards = props.word_cards("glare.jpg" if arguments.seed != 1 else "touching.jpg")
    shown = list(itertools.islice(pairs(props, word_cards, random), arguments.pairs))
    rooms, tally, delays = [room(name) for name in random.choice(ROOMS, len(PLAYERS))], Counter(), []

    def palm():
        return props.palms[random.integers(len(props.palms))]

    with filmed_app(referee, WATCHING) as (served, camera, page):

        def hold(rgb):
            """Until the referee has looked, and has answered. Returns when the picture came."""
            with page.expect_response(lambda it: it.url.endswith("/pairs"), timeout=10_000):
                camera.show(rgb)
                return time.time()

        page.goto(served.url)
        page.get_by_role("link", name=starting("Count a game")).click()
        name_players(page, PLAYERS)
        button(page, "Start the count").click()
        expect(page.locator(".mirror video")).to_be_visible()
        for number, (text, face, thing, fits) in enumerate(shown):
            turn = number * len(PLAYERS) // len(shown)
            behind = rooms[turn]
            if number and turn != (number - 1) * len(PLAYERS) // len(shown):
                button(page, starting("Next:")).click()
            for attempt in range(MOST_TRIES):
                card, held = palm().holding_card(face, random), palm().holding(thing, random)
                hold(behind)
                before = len(current_game(served)["placements"])
                if number % 3 == 2:
                    hold(scene(behind, card, None, random))
                    tally["counted on a card alone"] += len(current_game(served)["placements"]) > before
                page.evaluate("() => stamped = null")
                came = hold(scene(behind, None if number % 3 == 2 else card, held, random))
                if len(placements := current_game(served)["placements"]) > before:
                    delays.append(page.wait_for_function("() => stamped").json_value() / 1000 - came)
                    tally[f"counted at try {attempt + 1}"] += 1
                    tally["with a wrong card"] += fold(placements[-1]["card"]["text"]) != fold(text)
                    verdict = current_game(served)["placements"][-1]["verdict"]
                    tally[f"{'fitting' if fits else 'bluffed'} cards judged {verdict}"] += fits is not None
                    break
            else:
                tally["never counted"] += 1
                continue
            hold(behind)
            hold(scene(behind, palm().holding_card(face, random), palm().holding(thing, random), random))
            tally["counted again when raised again"] += len(current_game(served)["placements"]) > len(placements)
            if number in DISPUTES:
                button(page, "It doesn't count" if verdict == "yes" else "It counts").click()
        before = current_game(served)
        for name in EMPTY_HANDS:
            hold(room(name))
        game = current_game(served)
        held = [{half["picture"] for half in it["halves"].values()} - {None} for it in (game, before)]
        tally["taken of an empty hand"] += len(game["placements"]) - len(before["placements"]) + len(held[0] - held[1])
        button(page, "That's all").click()
        for unpriced in current_game(served)["unpriced"]:
            tally["asked for their points"] += 1
            page.locator(".question").nth(game["unpriced"].index(unpriced)).get_by_role("button").first.click()
        for _ in range(1 + bool(game["unpriced"])):
            go_on(page)
        while not page.locator(".podium").count():
            if page.locator(".beat.object").count():  # an object that looks used twice
                tally["asked again in the show"] += 1
                button(page, "It counts").click()
            page.wait_for_timeout(3000)
        touches = page.evaluate("() => touches")
    median, most = np.percentile(delays, (50, 95))
    print(f"{len(shown)} pairs, {touches} touches")
    print(f"From still to verdict: median {median:.2f} s, 95th percentile {most:.2f} s")
    print(*(f"{count:3} {what}" for what, count in sorted(tally.items())), sep="\n")


if __name__ == "__main__":
    main()
