"""A reason's code and ids, as sentences that a child can check."""

import re

from api.translations import catalogue, say
from engine.cards.words import Language, fold, initial, without_article
from verifier.judge.verdict import Reason
from verifier.knowledge.knowledge import Knowledge

_PLURAL_VERBS = {"is": "are", "has": "have", "does": "do"}
_STATEMENTS = {
    "kind_yes",
    "kind_no",
    "weight",
    "weight_beside",
    "weight_times",
    "length",
    "length_beside",
    "fact_yes",
    "fact_no",
}
"""Reason codes whose sentence describes a kind of thing without saying that the object is one."""


def reason_text(reason: Reason, knowledge: Knowledge, language: Language) -> str:
    return " ".join(dict.fromkeys(_sentences(reason, knowledge, language)))


def _sentences(reason: Reason, knowledge: Knowledge, language: Language) -> list[str]:
    values, code = _worded(reason, knowledge, language), reason.code
    opening = []
    if "it_is" in values and "heading" in reason.values and code in _STATEMENTS:
        opening = [say("reason.it_is", language, **values)]
    elif "heading" in values and f"reason.{code}.named" in catalogue(language):
        code += ".named"
    # A later release may have stored a code that this one lacks.
    key = f"reason.{code}" if f"reason.{code}" in catalogue(language) else "reason.unworded"
    others = [sentence for other in reason.also for sentence in _sentences(other, knowledge, language)]
    return [*opening, say(key, language, **values), *others]


def _worded(reason: Reason, knowledge: Knowledge, language: Language) -> dict[str, str]:
    """The values for a reason's sentence. Each also has a capitalised form under a capitalised key, as in {Thing}."""
    values = dict(reason.values)
    for key in ("colour", "main", "other"):
        if values.get(key) in knowledge.colours:
            values[key] = knowledge.colours[values[key]].label[language]
    for key in ("thing", "heading", "than"):
        if values.get(key):
            values[key] = _introduced(values[key], knowledge, language)
    if stick := values.get("yardstick"):
        values["than"] = knowledge.yardsticks[stick].introduced[language] if stick in knowledge.yardsticks else stick
    if "than" in values:
        values["as_than"] = say(
            "than.elided" if values["than"][0] in "aeiou" else "than", language, thing=values["than"]
        )
    plural = _is_plural(values.get("thing", ""), language)
    if "thing" in values:
        values |= _identity(reason, values, knowledge, language)
    if "form" in values:
        values |= _detail(values, language)
    if "shares" in values:
        values["shares"] = _shares(values["shares"], knowledge, language)
    if "colour" in values:
        values["of_colour"] = _of(values["colour"], language)
    if "name" in values:
        values["initial"] = initial(values["name"], language)
    if "letter" in values:
        values |= {f"a_{key}": _a_letter(values[key], language) for key in ("letter", "initial") if key in values}
    if "property" in values:
        for key, denied in (("has", False), ("lacks", True)):
            values[key] = _predicate(values["property"], denied, knowledge, language)
            values[f"kind_{key}"] = _agreed(values[key]) if plural and language == "en" else values[key]
    values |= {
        verb: _agreed(say(f"verb.{verb}", language)) if plural and language == "en" else say(f"verb.{verb}", language)
        for verb in ("weighs", "measures")
    }
    for key in values.keys() & {"cm", "grams", "their_cm", "their_grams"}:
        values[key] = _quantity(float(values[key]), key.endswith("cm"), language)
    return {**{key.capitalize(): value[:1].upper() + value[1:] for key, value in values.items()}, **values}


def _detail(values: dict[str, str], language: Language) -> dict[str, str]:
    """The clauses that say what was looked for, what was found, and whether that is usual."""
    words = values.get("text") or values[language]
    bare = without_article(words, language)
    parts = {"words": words, "none": _of(bare, language) if language == "fr" else bare}
    clauses = {
        key: say(f"detail.{values['form']}.{key}", language, **parts) for key in ("found", "not_found", "sought")
    }
    return {**clauses, "habit": say(f"detail.habit.{values['habit']}", language)}


def _shares(listed: str, knowledge: Knowledge, language: Language) -> str:
    """Words the colour percentages in a string such as "red 62 white 30"."""
    names = {name: term.label[language] for name, term in knowledge.colours.items()}
    pairs = re.findall(r"(\w+) (\d+)", listed)
    return ", ".join(
        say("share", language, percent=it, of_colour=_of(names.get(key, key), language)) for key, it in pairs
    )


def _of(noun: str, language: Language) -> str:
    """In French, "de rouge" but "d'orange"."""
    return say("of.elided" if re.match("[aeiou]|yeux|he[lr]", fold(noun)) else "of", language, noun=noun)


def _identity(reason: Reason, values: dict[str, str], knowledge: Knowledge, language: Language) -> dict[str, str]:
    """What the object is, in agreement with the heading above the reason."""
    thing_id, thing, heading = reason.values["thing"], values["thing"], values.get("heading")
    name = knowledge.lexicon[thing_id].names[language][0] if thing_id in knowledge.lexicon else thing
    if called := values.get("called"):
        thing, name = say("quoted", language, text=called), called
    first = heading or thing
    key = "it_is.perhaps" if heading == "" else "it_is.or" if first != thing else "it_is"
    number = ".plural" if _is_plural(first, language) else ""
    it_is = say(key + number, language, thing=thing, heading=first)
    it_may_be = say(f"it_is.perhaps{number}", language, thing=thing) if first == thing else it_is
    return {"it_is": it_is, "it_may_be": it_may_be, "thing": thing, "name": values.get("name", name)}


def _introduced(thing_id: str, knowledge: Knowledge, language: Language) -> str:
    """A stored verdict may name a thing that the user has since removed from their lexicon."""
    if thing_id not in knowledge.lexicon:
        return thing_id.replace("-", " ")
    return knowledge.lexicon[thing_id].introduced[language].removeprefix("some ")


def _is_plural(introduced: str, language: Language) -> bool:
    if language == "fr":
        return introduced.startswith("des ")
    head = introduced.split(" of ")[0]
    return not re.match("an? ", head) and head.endswith("s") and not head.endswith(("ss", "us"))


def _predicate(property_id: str, denied: bool, knowledge: Knowledge, language: Language) -> str:
    """Words a property, with its own phrase if it has one: "c'est dur", but "ça tient dans la poche"."""
    ending, term = ".not" if denied else "", knowledge.properties.get(property_id)
    key = f"property.{property_id}" if f"property.{property_id}" in catalogue(language) else "property"
    return say(key + ending, language, label=term.label[language] if term else property_id)


def _agreed(predicate: str) -> str:
    """Makes an English predicate agree with a plural subject: "is hard" gives "are hard"."""
    verb, space, rest = predicate.partition(" ")
    return _PLURAL_VERBS.get(verb, verb.removesuffix("s")) + space + rest


def _a_letter(letter: str, language: Language) -> str:
    """English says "an S" but "a C"."""
    return say("a_letter.vowel" if fold(letter)[:1] in "aefhilmnorsx" else "a_letter", language, letter=letter)


def _quantity(amount: float, is_length: bool, language: Language) -> str:
    units = ((100, "m"), (1, "cm")) if is_length else ((1e6, "t"), (1000, "kg"), (1, "g"))
    size, unit = next((pair for pair in units if amount >= pair[0]), units[-1])
    number = f"{float(f'{amount / size:.3g}'):f}".rstrip("0").rstrip(".")
    return f"{number.replace('.', ',') if language == 'fr' else number} {unit}"
