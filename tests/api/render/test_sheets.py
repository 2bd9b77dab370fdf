import cv2
import numpy as np
import pypdfium2
import pytest

from api.render.artwork import draw_face
from api.render.lettering import is_printable, width
from api.render.shapes import Label
from api.render.sheets import render_pdf
from api.services.cards.deck_files import load_deck
from engine import Card, Deck, Tier
from verifier.cards.layout import CARD_HEIGHT, CARD_WIDTH, MARGIN, rectangle
from verifier.cards.markers import MarkerReader

POINTS_A_MM = 72 / 25.4


def rendered(page, card_pixels):
    return np.array(page.render(scale=card_pixels / CARD_WIDTH / POINTS_A_MM).to_pil().convert("RGB"))


def blurred_and_tilted(rgb, angle):
    height, width = rgb.shape[:2]
    keystone = np.array([(0.12, 0.1), (0.88, 0.1), (1, 0.9), (0, 0.9)]) * (width, height) - (width / 2, height / 2)
    turned = keystone @ cv2.getRotationMatrix2D((0, 0), angle, 1)[:, :2] + height * 0.6
    warp = cv2.getPerspectiveTransform(rectangle(0, 0, width, height), turned.astype(np.float32))
    scene = cv2.warpPerspective(rgb, warp, (int(height * 1.2),) * 2, borderValue=(150, 110, 70))
    noise = np.random.default_rng(0).normal(0, 3, scene.shape)
    return np.clip(cv2.GaussianBlur(scene, (0, 0), 1.0) * 0.8 + noise, 0, 255).astype(np.uint8)


@pytest.mark.parametrize(("language", "paper"), [("fr", "a4"), ("en", "letter")])
def test_every_card_is_read_back_from_pages_rendered_small_blurred_and_tilted(language, paper):
    deck = load_deck(None, language)
    pages, reader = pypdfium2.PdfDocument(render_pdf(deck, language, paper)), MarkerReader(deck)
    assert len(pages) == 12
    for number, page in enumerate(pages):
        seen = reader.read(blurred_and_tilted(rendered(page, 100), 31 * number))
        assert sorted(card.card_id for card in seen) == list(range(9 * number + 1, 9 * number + 10))


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_cards_have_their_true_size_and_backs_lie_behind_their_faces(paper, size):
    deck = Deck((Card(1, Tier.GREEN, "épais"), Card(2, Tier.RED, "C + violet")))
    front, back = pypdfium2.PdfDocument(render_pdf(deck, "fr", paper, backs=True))
    assert np.array(front.get_size()) / POINTS_A_MM == pytest.approx(size, abs=0.1)
    assert "ÉPAIS" in front.get_textpage().get_text_range()
    seen, through = MarkerReader(deck).read(rendered(front, 126)), rendered(back, 126)[:, ::-1]
    assert len(seen) == 2
    for card in seen:
        assert (card.corners[2] - card.corners[0]) / 2 == pytest.approx((CARD_WIDTH, CARD_HEIGHT), abs=0.6)
        red, green, _ = through[int(card.centre[1]), int(card.corners[0, 0]) + 10]
        assert (red > green) == (card.tier is Tier.RED)
    assert MarkerReader(deck).read(through) == []


@pytest.mark.parametrize("text", ["W" * 120, "très " * 23, f"rouge + {'anticonstitutionnellement ' * 4}", "<b>&{x}"])
def test_any_text_stays_on_the_card(text):
    card = Card(1, Tier.RED, text)
    for label in (shape for shape in draw_face(card, Deck((card,)), "fr") if isinstance(shape, Label)):
        reach = width(label.text, label.size) / 2
        assert MARGIN < label.x - reach < label.x + reach < CARD_WIDTH - MARGIN


@pytest.mark.parametrize("language", ["fr", "en"])
def test_a_face_gives_its_points_in_figures_at_both_ends_and_its_traits_in_full(language):
    deck = load_deck(None, language)
    for card in deck.cards:
        texts = [shape.text for shape in draw_face(card, deck, language) if isinstance(shape, Label)]
        assert texts.count(str(card.points)) == 2
        assert is_printable(card.text.upper())
        assert all(trait.text.upper() in " ".join(texts) for trait in card.traits)
