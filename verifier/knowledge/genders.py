"""The gender of a French name, from the articles that the lexicon writes."""

from functools import cached_property

from engine.cards.words import fold
from verifier.knowledge.lexicon import Lexicon, shipped_rows, singular

_ARTICLES = {"un ": "masculine", "du ": "masculine", "une ": "feminine", "de la ": "feminine"}


class Genders:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def __call__(self, name: str) -> str | None:
        """A compound that is not listed has the gender of its first word: "une tasse à café"."""
        return self._index.get(singular(name)) or self._index.get(singular(name.partition(" ")[0]))

    @cached_property
    def _index(self) -> dict[str, str]:
        # "Des" and "de l'" hide the gender, and only a thing's first name has an article at all.
        index = {singular(name): row["gender"] for row in shipped_rows("genders.csv") for name in row["fr"].split("|")}
        for thing in sorted(self._lexicon.things, key=lambda thing: -thing.common):
            name, introduced = thing.names["fr"][0], f"{fold(thing.introduced['fr'])} "
            for article, gender in _ARTICLES.items():
                if introduced.startswith(article):
                    index.setdefault(singular(name), gender)
                    index.setdefault(singular(name.partition(" ")[0]), gender)
        return index
