"""From a table's words to what is remembered, and back."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from api.storage.learned import LearnedObject
from engine.cards.traits import Trait, parse_traits
from engine.cards.words import LANGUAGES, Language, fold, without_article
from engine.problem import Problem
from verifier.judge.judge import check_name
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.lexicon import Thing, singular
from verifier.knowledge.terms import TermKind
from verifier.observe.observation import Lesson, Observation

_PLAUSIBLE_FROM = 0.05
"""A word that is not a thing's everyday name means that thing only if the picture makes it at least this likely."""
_UNRELATED_FROM = 4
"""Things are unrelated from this many clashing properties. Two hats have one or two, two homonyms about ten."""


def understood(
    knowledge: Knowledge,
    seen: Observation,
    language: Language,
    name: str | None,
    colour: str | None,
    traits: Mapping[str, bool],
) -> LearnedObject | None:
    """The lasting facts in what the table said, if any. Letters, negated colours and passing states are dropped."""
    check_name(name)
    thing, word = _named(knowledge, seen, name, language) if name and fold(name) else (None, None)
    properties, wording, colours = {}, {}, set()
    rulings = [(trait.text, holds) for card, holds in traits.items() for trait in _certain(card, holds)]
    for text, holds in rulings:
        meaning = knowledge.meaning(text)
        if knowledge.is_teachable(text, language):
            properties[meaning.key] = holds != meaning.negated
            if meaning.kind is TermKind.FREE:
                wording[meaning.key] = text
        if meaning.kind is TermKind.COLOUR and holds != meaning.negated:
            colours.add(meaning.key)
    if colour and colour.strip():
        colours = {_colour(knowledge, colour)}
    main = colours.pop() if len(colours) == 1 else None
    if not (thing or word or main or properties):
        return None
    return LearnedObject("", thing, word, language if word else None, main, properties, wording)


def merged(old: LearnedObject, new: LearnedObject) -> LearnedObject:
    """Merges two lessons. The newer one wins, and whatever it does not mention is kept."""
    if new.thing or new.name:
        old = replace(old, thing=new.thing, name=new.name, language=new.language)
    return replace(
        old,
        colour=new.colour or old.colour,
        properties=old.properties | new.properties,
        wording=old.wording | new.wording,
    )


def lesson_of(learned: LearnedObject, language: Language | None = None) -> Lesson:
    """The players' own name for the object is dropped in a game in the other language, so it gives no letter there."""
    name = learned.name if language in (None, learned.language) else None
    return Lesson(learned.thing, name, learned.colour, dict(learned.properties))


def learned_json(learned: LearnedObject, knowledge: Knowledge, language: Language) -> dict[str, Any]:
    """As in a verdict, `colour` is the English word; everything else is in the game's language."""
    lexicon, colour = knowledge.lexicon, knowledge.colours.get(learned.colour or "")
    known_name = lexicon[learned.thing].names[language][0] if learned.thing and learned.thing in lexicon else None

    def label(key: str) -> str:
        term = knowledge.properties.get(key)
        return learned.wording.get(key) or (term.label[language] if term else key)

    return {
        "id": learned.id,
        "name": learned.name if learned.language == language else known_name or learned.name or learned.thing,
        "colour": learned.colour,
        "colour_name": colour.label[language] if colour else None,
        "properties": [{"trait": label(key), "holds": holds} for key, holds in learned.properties.items()],
        "views": learned.views,
        "taught_at": learned.taught_at,
        **({"damaged": True} if learned.damaged else {}),
    }


def _certain(card: str, holds: bool) -> tuple[Trait, ...]:
    """The traits that an answer settles. A refused pair settles none, as either trait may have failed."""
    traits = tuple(parse_traits(card))
    return traits if holds or len(traits) == 1 else ()


def _colour(knowledge: Knowledge, text: str) -> str:
    meaning = knowledge.meaning(text)
    if text not in knowledge.colours and (meaning.kind is not TermKind.COLOUR or meaning.negated):
        raise Problem("learned_colour_unknown", colour=text[:40])
    return text if text in knowledge.colours else meaning.key


def _named(knowledge: Knowledge, seen: Observation, name: str, language: Language) -> tuple[str | None, str | None]:
    """The lexicon's thing, and the table's word unless that is the thing's everyday name."""
    lexicon, word = knowledge.lexicon, without_article(name, language)
    other = next(other for other in LANGUAGES if other != language)

    def chance(thing: Thing) -> float:
        return float(seen.things[lexicon.position[thing.id]])

    def is_everyday(thing: Thing, tongue: Language) -> bool:
        return singular(thing.names[tongue][0]) == singular(word)

    for tongue, arguably in ((language, False), (language, True), (other, False)):
        things = lexicon.named(word, tongue, arguably)
        shown = max((thing for thing in things if chance(thing) >= _PLAUSIBLE_FROM), key=chance, default=None)
        # "Tray", said of an apparent punnet, means a tray. "Mobile", said of a phone, does not mean a cot's mobile.
        meant = [it for it in things if is_everyday(it, tongue) and not (shown and _are_unrelated(it, shown))]
        if candidates := meant or ([shown] if shown else [] if arguably else things):
            thing = max(candidates, key=chance)
            return thing.id, None if is_everyday(thing, language) else word
    return None, word


def _are_unrelated(one: Thing, other: Thing) -> bool:
    clashes = (one.is_ - other.is_ - other.may_be) | (other.is_ - one.is_ - one.may_be)
    return len(clashes) >= _UNRELATED_FROM
