"""Validates a user's own lexicon rows, and merges them into the shipped ones."""

import re
from collections.abc import Collection, Mapping

from engine.cards.words import LANGUAGES, Language, fold, without_article
from engine.problem import Problem
from verifier.knowledge.lexicon import singular, split_list
from verifier.knowledge.terms import Term, TermKind, Vocabulary

LEXICON_COLUMNS = (
    *("id", "en", "fr", "arguable_en", "arguable_fr", "looks"),
    *("common", "cm", "grams", "colours", "is", "may_be"),
)
_NUMBERS = {"common": (3, ""), "cm": (1e4, "cm"), "grams": (1e6, "g")}
"""Each column's highest value, and the unit that may follow it."""

Row = dict[str, str]


class InvalidThing(Problem):
    """A row of the user's lexicon cannot be used."""


def checked(place: str, cells: Mapping[str, str], terms: Collection[Term], vocabulary: Vocabulary) -> Row:
    """Validates a row and converts it to the shipped files' format. `place` locates it in error messages."""
    row = {column: cells.get(column, "") for column in LEXICON_COLUMNS}
    for language in LANGUAGES:
        for column in (language, f"arguable_{language}"):
            row[column] = "|".join(name for name in _items(row[column]) if fold(name))
    kinds = {term.id: term.kind for term in terms}
    wider = {term.id: term.within for term in terms}
    for column, kind in (("colours", TermKind.COLOUR), ("is", TermKind.PROPERTY), ("may_be", TermKind.PROPERTY)):
        known = {term_id for term_id in kinds if kinds[term_id] is kind}
        ids = []
        for phrase in _items(row[column]):
            words = [phrase] if _term_id(phrase, known, vocabulary) else phrase.split()
            ids += [_term_id(word, known, vocabulary) for word in words]
            if not all(ids):
                raise InvalidThing("lexicon_unknown_word", place=place, column=column, word=phrase)
        # A refinement implies its wider property: whatever is spherical is also round.
        row[column] = " ".join(dict.fromkeys([*ids, *filter(None, map(wider.get, ids))]))
    for column in _NUMBERS:
        row[column] = _number(place, column, row[column])
    row["id"] = fold(row["id"]).replace(" ", "-")
    return row


def added(rows: Mapping[str, Row], own: Row, place: str) -> dict[str, Row]:
    """The rows that `own` changes or creates. It is matched by id, then by first name, or else becomes a new row."""
    if own["id"] in rows:
        return {own["id"]: _overlaid(rows[own["id"]], own)}
    names = {language: _everyday_name(own, language) for language in LANGUAGES if own[language]}
    if not names:
        raise InvalidThing("lexicon_no_name", place=place)
    if own["id"]:
        return {own["id"]: _completed(own)}
    same = [row for row in rows.values() if all(_everyday_name(row, tongue) == names[tongue] for tongue in names)]
    if same:
        return {row["id"]: _overlaid(row, own) for row in same}
    language: Language = "en" if "en" in names else "fr"
    thing_id = fold(without_article(split_list(own[language])[0], language)).replace(" ", "-")
    while thing_id in rows:  # the French "tampon" is not the English one
        thing_id += "-own"
    return {thing_id: _completed({**own, "id": thing_id})}


def _items(cell: str) -> tuple[str, ...]:
    return split_list(re.sub(r"[,;]", "|", cell))


def _term_id(text: str, known: Collection[str], vocabulary: Vocabulary) -> str:
    if text.lower() in known:
        return text.lower()
    meaning = vocabulary.meaning(text)
    return meaning.key if meaning.key in known and not meaning.negated else ""


def _number(place: str, column: str, cell: str) -> str:
    highest, unit = _NUMBERS[column]
    text = "".join(cell.lower().split()).lstrip("'").removesuffix(unit).replace(",", ".")
    if text in ("", "-", "–", "—", "na", "n/a"):
        return ""
    if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", text):  # "1,500" may be one and a half or fifteen hundred
        raise InvalidThing("lexicon_unclear_number", place=place, column=column, value=cell)
    if not re.fullmatch(r"\+?[0-9]+(\.[0-9]*)?(e\+?0?[0-9])?", text) or not 0 < float(text) <= highest:
        raise InvalidThing("lexicon_bad_number", place=place, column=column, value=cell)
    return str(max(1, round(float(text))))


def _everyday_name(row: Row, language: Language) -> str:
    return singular(without_article(row[language].partition("|")[0], language))


def _overlaid(shipped: Row, own: Row) -> Row:
    """The user's names and properties join the shipped ones; their other cells replace them."""
    row = {column: own[column] or shipped[column] for column in LEXICON_COLUMNS}
    for language in LANGUAGES:
        for column in (language, f"arguable_{language}"):
            names = (without_article(name, language) for name in split_list(own[column]))
            row[column] = "|".join([shipped[column], *names])
    row["looks"] = f"{shipped['looks']}|{own['looks']}"
    row["is"] = " ".join([*(tag for tag in shipped["is"].split() if tag not in own["may_be"].split()), own["is"]])
    row["may_be"] = f"{shipped['may_be']} {own['may_be']}"
    return row


def _completed(own: Row) -> Row:
    """Fills in a new row's missing cells, so that one name is enough to add a thing."""
    row = dict(own)
    for language, other in zip(LANGUAGES, reversed(LANGUAGES), strict=True):
        first, *others = split_list(own[language]) or [without_article(split_list(own[other])[0], other)]
        row[language] = "|".join([first, *(without_article(name, language) for name in others)])
        row[f"arguable_{language}"] = "|".join(
            without_article(name, language) for name in split_list(own[f"arguable_{language}"])
        )
    looks = "|".join(split_list(row["looks"])) or without_article(split_list(row["en"])[0], "en")
    return {**row, "looks": looks, "common": row["common"] or "3"}
