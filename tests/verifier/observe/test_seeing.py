"""The real model, on pictures that the project draws and on real photos."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from api.services.cards.deck_files import load_deck
from api.services.check.referee import load_photo
from api.simulator.faces import printed_face, text_face
from api.simulator.objects import drawn_object
from api.simulator.stills import still_photo
from verifier.imaging.geometry import Box
from verifier.observe.learned import outlined


@pytest.fixture(scope="module")
def judge(referee):
    return lambda rgb, card, language="en", name=None: referee.judge.decide(
        referee.observer.observe(rgb), card, language, name
    )


def photo(thing, **options):
    return still_photo(drawn_object(thing), **options).rgb


def note(word):
    paper = Image.new("RGB", (400, 220), "white")
    ImageDraw.Draw(paper).text((200, 110), word, "black", ImageFont.load_default(80), "mm")
    return np.array(paper)


def test_the_rulebooks_spoon_with_a_violet_handle_is_accepted(judge):
    still = still_photo(drawn_object("spoon"), angle=30)
    verdict = judge(still.rgb, "C + violet", "fr")
    assert (verdict.outcome, verdict.seen.thing, verdict.seen.colour) == ("yes", "spoon", "purple")
    assert verdict.seen.box.iou(Box.around(still.mask())) > 0.5


@pytest.mark.parametrize(
    ("thing", "card", "name", "expected"),
    [
        ("banana", "B + yellow", None, "yes"),
        ("banana", "K", None, "no"),
        ("banana", "edible", None, "yes"),
        ("banana", "made of metal", None, "no"),
        ("banana", "C", "a cucumber", "no"),
        ("banana", "C", "Cavendish banana", "yes"),
        ("banana", "X", "xylorimba", "unsure"),
        ("banana", "has a peel", None, "yes"),
        ("scissors", "grows on a tree", None, "no"),
        ("scissors", "does not grow on a tree", None, "yes"),
        ("banana", "used for sending emails", None, "unsure"),
        ("banana", "yellow + blue", None, "no"),
        ("scissors", "red + sharp", None, "yes"),
    ],
)
def test_drawn_objects_are_judged(judge, thing, card, name, expected):
    assert judge(photo(thing, cloth="linen"), card, name=name).outcome == expected


def test_the_colour_is_neither_the_tables_nor_the_cards(judge):
    rgb = photo("banana", face=text_face("B + BLUE"), cloth="felt")
    assert [judge(rgb, colour).outcome for colour in ("yellow", "blue", "green")] == ["yes", "no", "no"]


@pytest.mark.parametrize(
    "picture",
    [
        pytest.param(lambda: still_photo(None).rgb, id="empty table"),
        pytest.param(lambda: still_photo(None, cloth="gingham").rgb, id="empty cloth"),
        pytest.param(lambda: still_photo(None, cloth="flowers").rgb, id="flowered cloth"),
        pytest.param(lambda: still_photo(None, text_face("starts with C + purple")).rgb, id="bare card"),
        pytest.param(lambda: note("CARROT"), id="note"),
        pytest.param(lambda: photo("carrot") // 16, id="dark"),
        pytest.param(lambda: cv2.GaussianBlur(photo("banana"), (0, 0), 30), id="blurred"),
        pytest.param(lambda: np.full((1, 1, 3), 200, np.uint8), id="one pixel"),
        pytest.param(lambda: np.full((2, 900, 3), 200, np.uint8), id="a sliver"),
    ],
)
def test_fault_11_no_yes_without_a_visible_object(referee, picture):
    seen = referee.observer.observe(picture())
    claims = [("C", None), ("C", "carrot"), ("purple", None), ("orange", None), ("edible", None), ("flat", None)]
    assert {referee.judge.decide(seen, card, "en", name).outcome for card, name in claims} <= {"no", "unsure"}


def test_fault_11_a_note_does_not_turn_a_spoon_into_a_carrot(judge):
    rgb = photo("spoon").copy()
    rgb[20:130, 300:500] = note("CARROT")[::2, ::2]
    assert judge(rgb, "C").outcome != "yes"
    assert judge(rgb, "C", name="carrot").outcome != "yes"


@pytest.mark.parametrize("animal", ["pug.heic", "fox.profile0.8bpc.yuv420.avif"])
def test_what_the_lexicon_lacks_gets_no_false_yes(referee, shared, animal):
    seen = referee.observe_picture(load_photo(shared / "formats" / animal))
    assert "yes" not in {referee.judge.decide(seen, letter, "en").outcome for letter in "BCEGHKLMRSTW"}


@pytest.mark.parametrize("name", ["grey-strawberry.jpg", "grey-scissors.jpg"])
def test_fault_19_a_picture_without_colour_has_no_colour(referee, shared, name):
    rgb = load_photo(shared / "reports" / name).rgb
    whole = referee.observer.observe(rgb)
    crop = whole.box.grown(20).clipped(*rgb.shape[1::-1])
    mask = outlined(whole, *rgb.shape[:2])[crop.slices]
    # A white that was measured before the colours went must not bring them back.
    masked = referee.observer.observe(rgb[crop.slices], mask, white=(240, 220, 190))
    for seen in (whole, masked):
        for card in ("grey", "red", "not red", "red or blue", "grey + white", "dark", "multicoloured"):
            traits = referee.judge.decide(seen, card, "en").traits
            assert {(trait.outcome, trait.reason.code) for trait in traits} == {("unsure", "colourless")}, card
    assert referee.judge.decide(whole, "S", "en").outcome == "yes"


def test_fault_19_a_grey_object_in_a_colour_picture_is_grey(referee, shared):
    rgb = load_photo(shared / "amateur/photos/186629ac.jpg").rgb
    seen = referee.observer.observe(rgb)
    assert referee.judge.decide(seen, "grey", "en").outcome == "yes"
    assert not referee.observer.observe(rgb, outlined(seen, *rgb.shape[:2])).colourless


@pytest.mark.parametrize("fruit", ["banana", "strawberry"])
@pytest.mark.parametrize("masked", [False, True])
def test_fault_21_a_phone_that_shows_a_fruit_is_a_phone(referee, shared, fruit, masked):
    rgb = load_photo(shared / "reports" / f"screen-{fruit}.jpg").rgb
    mask = np.zeros(rgb.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, cv2.convexHull(np.argwhere(cv2.medianBlur(rgb, 9)[..., 0] < 70)[:, ::-1].copy()), 1)
    seen = referee.observer.observe(rgb, mask > 0 if masked else None)
    assert referee.judge.decide(seen, None, "en").seen.thing == "smartphone"
    claims = [("edible", None), ("a fruit", None), (f"a {fruit}", None), ("F", "fruit"), (fruit[0], fruit)]
    assert "yes" not in {referee.judge.decide(seen, card, "en", name).outcome for card, name in claims}
    assert referee.judge.decide(seen, "P", "en").outcome == "yes"


def test_a_cards_pictogram_is_not_the_thing(referee):
    deck = load_deck(None, "fr")
    seen = [referee.observer.observe(printed_face(card, deck, "fr").rgb) for card in deck.cards[1::6]]
    assert sum(it.fault is None for it in seen) <= 1


@pytest.mark.parametrize("card", ["tout sauf rouge", "ni rouge ni vert", "anything but red"])
def test_fault_22_a_negation_is_heard(referee, shared, card):
    photos = (
        shared / "claims/photos" / name for name in ("267c37ec.jpg", "5d062544.jpg")
    )  # a strawberry, blue scissors
    assert [referee.check(photo, card, "fr").outcome for photo in photos] == ["no", "yes"]
