import re
from pathlib import Path

import pytest

from api.services.common.knowledge import load_knowledge
from api.settings import Settings
from api.translations import catalogue
from engine.cards.words import LANGUAGES
from engine.problem import Problem
from verifier.knowledge.knowledge import Knowledge

SHIPPED = Knowledge()


@pytest.fixture
def load(home):
    def load(text, encoding="utf-8"):
        home.mkdir(exist_ok=True)
        (home / "lexicon.csv").write_bytes(text.encode(encoding))
        return load_knowledge(Settings.read())

    return load


def test_no_file_and_an_empty_one_add_nothing(load):
    assert load_knowledge(Settings.read()).fingerprint == load("").fingerprint == SHIPPED.fingerprint


def test_one_name_adds_a_thing_of_which_nothing_is_known(load):
    knowledge = load("fr\nun bilboquet\n")
    [thing] = knowledge.lexicon.named("bilboquets", "fr")
    assert (thing.id, thing.looks, thing.described) == ("bilboquet", ("bilboquet",), False)
    assert thing.introduced == {"fr": "un bilboquet", "en": "bilboquet"}
    assert knowledge.fingerprint != SHIPPED.fingerprint


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("en,fr,grams,cm,colours,is\na darning egg,un œuf à repriser|œuf,80,7.2,brown,wood thick\n", "utf-8"),
        (
            'en,fr,grams,cm,colours,is\r\na darning egg,"un œuf à repriser, l\'œuf",80,7,brown,wood|thick\r\n',
            "utf-8-sig",
        ),
        (
            "Mes objets;;\r\nAnglais;Français;Poids;Taille;Couleur;Propriétés\r\n;;;;;\r\n"
            "a darning egg;un œuf à repriser|œuf;80 g;7,2 cm;Marron;en bois, épaisse\r\n",
            "cp1252",
        ),
        ("en\tfr\tgrams\tcm\tcolours\tis\na darning egg\tun œuf à repriser|œuf\t80\t7\tbrown\tWOOD THICK\n", "utf-16"),
    ],
)
def test_a_thing_is_the_same_however_the_file_was_saved(load, text, encoding):
    thing = load(text, encoding).lexicon["darning-egg"]
    assert thing.names == {"en": ("darning egg",), "fr": ("œuf à repriser", "œuf")}
    assert (thing.colours, thing.is_) == (("brown",), {"wood", "thick", "small", "pocket", "short", "light"})


@pytest.mark.parametrize("footer", ["Total;", "TOTAL;80"])
def test_a_total_row_is_not_a_thing(load, footer):
    text = "fr;poids\nun bilboquet;80\n"
    assert load(text + footer).fingerprint == load(text).fingerprint


def test_a_row_with_a_known_id_adds_to_that_thing(load):
    knowledge = load("id,fr,is,may_be\nmug,une bolée,decorative,fragile\n")
    mug = knowledge.lexicon["mug"]
    assert len(knowledge.lexicon) == len(SHIPPED.lexicon)
    assert mug.names["fr"] == (*SHIPPED.lexicon["mug"].names["fr"], "bolée")
    assert {"decorative", "handle"} <= mug.is_ and "fragile" in mug.may_be


def test_a_row_with_a_known_name_adds_to_the_things_of_that_name(load):
    lexicon = load("fr\ntasse|bolée\n").lexicon
    assert {thing.id for thing in lexicon.named("bolée", "fr")} == {"mug", "teacup"}


def test_a_french_name_that_is_an_english_id_stays_apart(load):
    lexicon = load("fr\nun coin\n").lexicon
    assert [thing.id for thing in lexicon.named("coin", "fr")] == ["coin-own"]
    assert lexicon["coin"].names == SHIPPED.lexicon["coin"].names


@pytest.mark.parametrize(
    ("text", "code", "culprit"),
    [
        ("fr,is\nbilboquet,en bios\n", "lexicon_unknown_word", "en bios"),
        ("fr,is\nbilboquet,pas fragile\n", "lexicon_unknown_word", "pas fragile"),
        ("fr,colours\nbilboquet,rond\n", "lexicon_unknown_word", "rond"),
        ("fr,grams\nbilboquet,lourd\n", "lexicon_bad_number", "lourd"),
        ('fr,grams\nbilboquet,"1,500"\n', "lexicon_unclear_number", "1,500"),
        ("fr,cm\nbilboquet,-3\n", "lexicon_bad_number", "-3"),
        ("fr,common\nbilboquet,4\n", "lexicon_bad_number", "4"),
        ("id,fr,is\nnothing,?,round\n", "lexicon_no_name", "lexicon.csv:2"),
        ("bilboquet\n", "lexicon_no_header", "lexicon.csv"),
    ],
)
def test_a_bad_row_is_named(load, text, code, culprit):
    with pytest.raises(Problem) as caught:
        load(text)
    assert caught.value.code == code
    for language in LANGUAGES:
        assert culprit in catalogue(language)[f"error.{code}"].format(**caught.value.values)


def test_the_manual_lists_every_prepared_trait_and_its_example_loads(load):
    manual = (Path(__file__).parents[3] / "docs" / "lexicon.md").read_text(encoding="utf-8")
    assert not [term for term in (*SHIPPED.colours, *SHIPPED.properties) if f"`{term}`" not in manual]
    lexicon = load(re.search(r"```csv\n(.*?)```", manual, re.DOTALL)[1]).lexicon
    assert len(lexicon) == len(SHIPPED.lexicon) + 2
    assert {"wood", "toy"} <= lexicon.named("bilboquet", "fr")[0].is_
    assert [thing.id for thing in lexicon.named("bolée", "fr")] == ["mug"]
