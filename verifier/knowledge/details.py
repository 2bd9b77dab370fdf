"""Details, which only a look at the particular object can decide: parts, patterns, motifs, marks and states."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, cached_property

from engine.cards.words import LANGUAGES, Language, fold, without_article
from verifier.knowledge.facts import Truths, truths_of
from verifier.knowledge.lexicon import Lexicon, name_keys, shipped_rows, split_list

Nouns = Mapping[Language, str]


class Family(StrEnum):
    """The type of a detail, which selects the fitted weights that judge it."""

    PART = "part"
    PATTERN = "pattern"
    MOTIF = "motif"
    MARK = "mark"
    STATE = "state"


_FILES = {Family.MARK: "marks", Family.PART: "parts_*", Family.PATTERN: "patterns", Family.STATE: "states"}


@dataclass(frozen=True)
class Detail:
    id: str
    family: Family
    having: str
    lacking: str
    """`having` and `lacking` are captions, with {} for the object's name."""
    question: str
    noun: tuple[str, str] | None = None
    """The detail's noun with its article, in French and English."""
    adjective: tuple[str, str] | None = None
    """The French and English words that complete "It looks …"."""
    rivals: tuple[str, ...] = ()
    """The ids of the details that cannot hold along with this one."""
    within: tuple[str, ...] = ()
    """The ids of the details that this one implies: long sleeves are sleeves."""
    usually: str = ""
    sometimes: str = "*"
    """The kinds of thing that usually or sometimes have the detail, in the syntax of `facts.truths_of`."""

    @classmethod
    def from_row(cls, row: Mapping[str, str], family: Family) -> "Detail":
        def first(prefix: str) -> tuple[str, str] | None:
            french, english = (row[prefix + language].partition("|")[0] for language in LANGUAGES)
            return (french, english) if french and english else None

        texts = row["having"], row["lacking"], row["question"]
        rivals, within = (tuple(row[column].split()) for column in ("rivals", "within"))
        return cls(
            row["id"], family, *texts, first(""), first("also_"), rivals, within, row["usually"], row["sometimes"]
        )

    @classmethod
    def motif(cls, nouns: Nouns) -> "Detail":
        """The detail of having a picture of something on the object."""
        shown = nouns["en"].removeprefix("some ").replace("{", "").replace("}", "")
        is_plural = shown.endswith("s") and not shown.startswith(("a ", "an "))
        question = f"{'are' if is_plural else 'is'} there {shown} on the {{}}?"
        having = f"a {{}} with a picture of {shown} on it"
        return cls(f"motif {shown}", Family.MOTIF, having, "a {} with a picture on it", question, (nouns["fr"], shown))

    def qualified(self, adjective: str) -> "Detail":
        """This part in a given colour or material: "a wooden handle". No kind is assumed to usually have it."""
        assert self.noun
        plain = self.noun[1]
        bare = without_article(plain, "en")
        article = "" if bare == plain else "an " if adjective[0] in "aeiou" else "a "
        phrase = f"{article}{adjective} {bare}"
        return replace(
            self,
            id=f"{adjective} {self.id}",
            having=f"a {{}} with {phrase}",
            lacking=f"a {{}} with {plain}",
            question=f"does the {{}} have {phrase}?",
            rivals=(),
            within=(),
            usually="",
            sometimes=f"{self.usually} {self.sometimes}",
        )


class Details:
    """The tables are read when a card first needs them."""

    def __init__(self, lexicon: Lexicon, unlisted: Callable[[], Sequence[int]]) -> None:
        """`unlisted` gives the positions of the user's own things, of which the tables say nothing."""
        self._lexicon, self._unlisted = lexicon, unlisted
        self.truths = cache(self._list_truths)
        self._nouns, self._wordings = cache(self._index_nouns), cache(self._index_wordings)

    def __getitem__(self, detail_id: str) -> Detail:
        return self.listed[detail_id]

    @cached_property
    def listed(self) -> dict[str, Detail]:
        return {detail.id: detail for detail, _ in self._rows}

    def named(self, noun: str, language: Language) -> tuple[Detail, ...]:
        """The senses of a noun. An exact spelling beats a plural match: "manches" does not mean "manche"."""
        index = self._nouns(language)
        return next((tuple(index[key]) for key in (fold(noun), *_loose_keys(noun)) if key in index), ())

    def worded(self, plain: str, language: Language) -> tuple[tuple[Detail, ...], bool]:
        """The senses of a whole wording, such as "cordless", and whether it denies them."""
        found = self._wordings(language).get(plain, [])
        affirmed = tuple(detail for detail, denies in found if not denies)  # a hammer has no peel, but is not peeled
        return affirmed or tuple(detail for detail, _ in found), bool(found) and not affirmed

    @cached_property
    def _rows(self) -> list[tuple[Detail, Mapping[str, str]]]:
        rows = [(row, family) for family, name in _FILES.items() for row in shipped_rows(f"details/{name}.csv")]
        return [(Detail.from_row(row, family), row) for row, family in rows]

    def _index_nouns(self, language: Language) -> dict[str, list[Detail]]:
        motifs = [
            (Detail.motif({it: row[it].partition("|")[0] for it in LANGUAGES}), row)
            for row in shipped_rows("details/motifs.csv")
        ]
        index: dict[str, list[Detail]] = defaultdict(list)
        for detail, row in (*self._rows, *motifs):
            nouns = [without_article(noun, language) for noun in split_list(row[language])]
            for key in {key for noun in nouns for key in (fold(noun), _loose_keys(noun)[0])}:
                index[key].append(detail)
        return dict(index)

    def _index_wordings(self, language: Language) -> dict[str, list[tuple[Detail, bool]]]:
        index: dict[str, list[tuple[Detail, bool]]] = defaultdict(list)
        for detail, row in self._rows:
            for column, denies in ((f"also_{language}", False), (f"not_{language}", True)):
                for wording in set(map(fold, split_list(row[column]))):
                    index[wording].append((detail, denies))
        return dict(index)

    def _list_truths(self, detail: Detail) -> Truths:
        truths = truths_of({"things": detail.usually, "may_be": detail.sometimes}, self._lexicon)
        unlisted = list(self._unlisted())
        truths[unlisted] = truths[unlisted].clip(0.5)
        return truths


def _loose_keys(noun: str) -> list[str]:
    return [f"~{key}" for key in name_keys(noun)]
