import csv
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from api.services.cards.deck_files import load_deck
from api.services.cards.readers import card_readers
from api.services.common.detecting import open_detector
from api.settings import Settings
from api.simulator.stills import card_photo, still_photo
from benchmarks.card_faces import STYLES, covered, designed_face, outline_iou
from engine.cards.deck import Tier
from verifier.imaging.decode import read_picture
from verifier.knowledge.knowledge import Knowledge

EXAMPLE = ["3 POINTS", "C", "VIOLET"]


@pytest.fixture(scope="module")
def reader():
    """The detector finds the card, and the text reader reads it."""
    readers, detector = (
        card_readers(load_deck(None, "fr"), "fr", Knowledge(), threads=1),
        open_detector(Settings.read()),
    )
    return SimpleNamespace(read=lambda rgb: detector.detect(rgb, readers).cards)


def photo(lines, points=3, style="plain", angle=30, change=lambda face, random: face):
    random = np.random.default_rng(7)
    return card_photo(change(designed_face(lines, points, random, style), random), angle=angle)


@pytest.mark.parametrize(("style", "angle"), list(zip(STYLES, range(10, 360, 60), strict=True)))
def test_the_rulebooks_card_is_read_in_any_style_at_any_rotation(reader, style, angle):
    rgb, corners = photo(EXAMPLE, style=style, angle=angle)
    (card,) = reader.read(rgb)
    assert (card.text, card.tier, card.read_by) == ("C + violet", Tier.RED, "text")
    assert outline_iou(card.corners, corners) > 0.6


@pytest.mark.parametrize(
    ("lines", "points", "text"),
    [
        (["1 POINT", "ÉPAIS"], 1, "épais"),
        (["1 POINT", "O"], 1, "O"),
        (["3 POINTS", "BLANC", "BLEU"], 3, "blanc + bleu"),
        (["2 POINTS", "T", "GONFLABLE"], 2, "T + gonflable"),
    ],
)
def test_letters_colours_properties_and_free_text(reader, lines, points, text):
    assert [card.text for card in reader.read(photo(lines, points)[0])] == [text]


def test_a_card_with_one_trait_covered_is_not_read_as_the_other_alone(reader):
    rgb, _ = photo(EXAMPLE, change=lambda face, random: covered(face, 0.64, 1, random))
    assert [(card.text, card.advice) for card in reader.read(rgb)] == [(None, "covered")]


def test_a_heading_that_is_cut_short_is_not_read_as_a_trait(reader):
    assert [(card.text, card.advice) for card in reader.read(photo(["1 POI", "GRE"], 1)[0])] == [(None, "covered")]


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["3 PTS", "L + BLEV"], "L + bleu"),
        (["2 POWTS", "C", "ROND"], "C + rond"),
        (["2 PTS", "I + ROUGE"], "I + rouge"),
    ],
)
def test_what_a_hand_writes_and_the_network_misreads_is_still_understood(reader, lines, text):
    assert [card.text for card in reader.read(photo(lines)[0])] == [text]


def test_a_part_of_a_known_trait_is_not_read_as_a_trait(reader):
    assert [card.text for card in reader.read(photo(["2 POINTS", "ROUGE", "PEUT CONTENIR"], 2)[0])] == [None]


def test_a_mirrored_card_is_read_with_advice(reader):
    (card,) = reader.read(np.ascontiguousarray(photo(EXAMPLE)[0][:, ::-1]))
    assert (card.text, card.advice) == ("C + violet", "mirrored")


@pytest.mark.parametrize(
    ("lines", "text", "tier"),
    [
        (["ROND"], "rond", None),
        (["GONFLABLE"], "gonflable", None),
        (["B"], "B", None),
        (["S", "BLEU"], "S + bleu", None),
        (["DOUX", "DOUX"], "doux", None),
        (["1", "ROND"], "rond", Tier.GREEN),
        (["3", "L", "NOIR"], "L + noir", Tier.RED),
        (["1 POINT", "1", "ROND"], "rond", Tier.GREEN),
    ],
)
def test_cards_as_families_write_them(reader, lines, text, tier):
    assert [(card.text, card.tier) for card in reader.read(written(lines))] == [(text, tier)]


@pytest.mark.parametrize(
    ("paper", "tier"), [((205, 50, 45), Tier.RED), ((240, 205, 50), Tier.YELLOW), ((50, 160, 75), None)]
)
def test_a_cards_colour_gives_its_points_if_it_fits_its_traits(reader, paper, tier):
    assert [(card.text, card.tier) for card in reader.read(written(["S", "BLEU"], paper))] == [("S + bleu", tier)]


def written(lines, paper=(245, 244, 238)):
    face = Image.new("RGB", (400, 560), paper)
    for row, line in enumerate(lines, start=1):
        font = ImageFont.load_default(110 if len(line) == 1 else min(90, 520 // len(line)))
        ImageDraw.Draw(face).text((200, 560 * row / (len(lines) + 1)), line, (20, 20, 40), font, "mm", stroke_width=2)
    return card_photo(np.array(face), 160, angle=110)[0]


def test_a_packet_with_words_on_it_a_bare_table_and_a_sliver_are_no_cards(reader, shared):
    bare = still_photo(None, size=(240, 240)).rgb
    with (shared / "amateur" / "photos.csv").open(encoding="utf-8") as file:
        worded = [row["photo"] for row in csv.DictReader(file) if row["kind"] in ("booklet", "tea_box", "guidebook")]
    packets = [read_picture(shared / "amateur" / photo, 1000).rgb for photo in worded[:4]]
    assert [reader.read(rgb) for rgb in (*packets, bare, bare[:3])] == [[]] * (len(packets) + 2)
