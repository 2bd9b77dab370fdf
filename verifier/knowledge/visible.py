"""The grammar of what shows on an object: "avec un couvercle", "un chat dessus", "ouvert", "has some red".

It parses only affirmative text; `grammar` handles negation.
"""

import re
from collections.abc import Iterator, Sequence

from engine.cards.words import Language, fold
from verifier.knowledge.details import Detail, Details, Family
from verifier.knowledge.frames import Core, Says, cores
from verifier.knowledge.names import Names, Standing
from verifier.knowledge.nodes import AllOf, ManyColours, Node, Not, SomeColour, Visible, Written
from verifier.knowledge.numbers import AT_LEAST, AT_MOST, LESS, MORE, NUMBER, value_of
from verifier.knowledge.phrasing import shortenings, timeless
from verifier.knowledge.terms import TermKind, Vocabulary

MATERIALS = {"wood": "wooden", "wool": "woollen"} | {
    name: name for name in ("metal", "plastic", "glass", "paper", "cardboard", "fabric", "leather", "rubber")
}
"""The English adjective for each material."""

_SYMBOL = re.compile(r"[%€$£&@#*©®]")
"""Texts with these symbols are not parsed: folding drops them, and would turn "a % sign" into "a sign"."""
_NAMED = re.compile(
    r"(?:(?P<letter>lettre|letter)|(?P<number>chiffre|nombre|numero|number|digit|figure)"
    r"|(?P<word>mots?|words?|inscription|mention)) (?P<wanted>.+)"
)
_NO_WORD = re.compile(
    r"(?:a|aux?|avec|dans|de?|des|du|en|et|est|ou|par|pour|sur|une?|l[ea]?|quelque|rien|sans|aucune?|pas|non|dessus|qui"
    r"|an?|and|at|by|for|in|is|of|on|or|the|to|with|(?:some|any|no)thing|no|not|without|hand|it|that)\b"
)
"""After "écrit" or "the word", these begin a description of the writing, and not the word itself."""
_MOST_WANTED = 3  # words

_BOUND = rf"{MORE}|{LESS}|{AT_LEAST}|{AT_MOST}|exactement|exactly|only|just|seulement"
_COLOUR_COUNT = re.compile(
    rf"(?:(?:of|in|en) )?(?:(?P<before>{_BOUND}) )?(?:a (?=single))?"
    rf"(?P<number>{NUMBER}|single)(?: seule?| single| solid| different| or more)? (?:couleurs?|colou?r(?:s|ed)?)"
    rf"(?: differentes)?(?: (?P<after>{_BOUND}))?"
)
_ONE_COLOUR = re.compile(r"(?:the )?same colou?r|meme couleur|n a qu une(?: seule)? couleur")
_COLOUR_WORDS = {"unicolore": 1, "monochrome": 1, "bicolore": 2, "two tone": 2, "two toned": 2, "tricolore": 3}


class VisibleGrammar:
    def __init__(self, details: Details, vocabulary: Vocabulary, names: Names) -> None:
        self._details, self._vocabulary, self._names = details, vocabulary, names

    def writing(self, text: str, languages: Sequence[Language]) -> Written | None:
        """Parses given writing: "un W dessus", "says LOVE". Alone, "avec la lettre W" is about the name."""
        found = [(core, language) for core, language in _cores(text, languages) if core.says]
        if any(self._is_listed(core.words, language) for core, language in found):
            return None
        wanted = (_wanted(core, language, fold(text)) for core, language in found)
        return next((Written(text, it) for it in wanted if it), None)

    def read(self, text: str, languages: Sequence[Language]) -> Node | None:
        found = list(_cores(text, languages))
        readings = (rule(text, *it) for rule in (self._listed, self._pictured, self._described) for it in found)
        return next(filter(None, readings), None)

    def inside(self, text: str, languages: Sequence[Language]) -> Node | None:
        """Parses "has a hole in it" or "has red in it", which are not about letters in the object's name."""
        node = self.read(text, languages) if re.search(r"\w{3} (?:in it|dedans)$", text) else None
        return None if isinstance(node, Visible) and node.senses[0].family is Family.MARK else node

    def bare(self, text: str, languages: Sequence[Language]) -> Node | None:
        """Parses a lone pattern or mark: "rayures", "a logo". A lone part would name the object itself."""
        for core, language in _cores(text, languages):
            senses = self._details.named(core.words, language)
            if senses := tuple(it for it in senses if it.family in (Family.PATTERN, Family.MARK)):
                return Visible(text, senses)
        return None

    def _listed(self, text: str, core: Core, language: Language) -> Node | None:
        if counted := _colour_count(text, core.words):
            return counted
        listed = self._details.named(core.words, language)
        # Without its accent, "avec un zèbre" would be "zébré".
        senses, denies = ((), False) if listed and core.says else self._details.worded(core.words, language)
        # "Écrit dessus" and "a floral design" match a wording, but "with an open top" must not match "open".
        if senses and (not core.says or senses[0].family in (Family.MARK, Family.PATTERN) or core.says is Says.ON_IT):
            return Not(Visible(text, senses)) if denies else Visible(text, senses)
        if not core.says:  # alone, only a phrase such as "leopard print" could not be the object itself
            is_phrase = " " in core.words
            flat = [it for it in listed if is_phrase and it.family in (Family.PATTERN, Family.MARK)]
            return Visible(text, tuple(flat)) if flat else None
        if (colour := self._colour(core.words)) and not core.says & (Says.WRITTEN | Says.DRAWN):
            is_other = re.search(rf"\bune {core.words}|all over", fold(text))  # "une rose", "red all over"
            if not is_other:
                return SomeColour(text, colour)
        if Says.WRITTEN in core.says:
            return Visible(text, marks) if (marks := tuple(it for it in listed if it.family is Family.MARK)) else None
        parts = [it for it in listed if it.family in (Family.PART, Family.STATE)]
        flat = [it for it in listed if it not in parts]
        if not flat and core.says & (Says.ON_IT | Says.DRAWN):
            flat = [Detail.motif({"fr": it.noun[0], "en": it.noun[1]}) for it in parts if it.noun][:1]
        senses = tuple(dict.fromkeys(flat if Says.DRAWN in core.says else (*parts, *flat)))
        return Visible(text, senses) if senses else None

    def _pictured(self, text: str, core: Core, language: Language) -> Visible | None:
        """Parses a motif: any thing that the referee knows can be pictured on another."""
        if not core.says or Says.WRITTEN in core.says or len(core.words) == 1:
            return None
        if stick := self._names.yardstick(core.words, language):
            return Visible(text, (Detail.motif(stick.introduced),))
        name = self._names.exactly(core.words, language)
        if not (name and name.standing is Standing.KNOWN and name.things):
            return None
        everyday = (thing for thing in name.things if fold(thing.names[language][0]) == core.words)
        thing = next(everyday, max(name.things, key=lambda thing: thing.common))
        return Visible(text, (Detail.motif(thing.introduced),))

    def _described(self, text: str, core: Core, language: Language) -> Visible | None:
        """A part with a number, a colour or a material: "deux poignées", "a wooden handle", "its lid is red"."""
        words = core.words.split()
        for cut in range(1, len(words)):
            before, after = " ".join(words[:cut]), " ".join(words[cut:])
            is_number = re.fullmatch(NUMBER, before) and value_of(before) > 1
            if is_number and (senses := self._details.named(after, language)):
                return Visible(text, senses, count=int(value_of(before)))
            is_said = after.startswith(("is ", "are ", "est ", "sont "))
            adjective, part = (after, before) if language == "fr" or is_said else (before, after)
            meaning = self._vocabulary.meaning(re.sub("^(?:are|sont) ", "", adjective))
            english = meaning.key if meaning.kind is TermKind.COLOUR else MATERIALS.get(meaning.key)
            senses = tuple(it for it in self._details.named(part, language) if it.family is not Family.STATE)
            if english and senses and not meaning.negated and " or " not in text and (core.says or is_said):
                return Visible(text, senses, adjective=english)
        return None

    def _is_listed(self, words: str, language: Language) -> bool:
        senses = (*self._details.named(words, language), *self._details.worded(words, language)[0])
        return any(sense.family in (Family.MARK, Family.PATTERN) for sense in senses) and not _NAMED.fullmatch(words)

    def _colour(self, words: str) -> str | None:
        meaning = self._vocabulary.meaning(words)
        return meaning.key if meaning.kind is TermKind.COLOUR and not meaning.negated else None


def _wanted(core: Core, language: Language, plain: str) -> str | None:
    named = _NAMED.fullmatch(core.words)
    wanted = named["wanted"] if named else core.words
    if named and named["number"]:
        is_number = re.fullmatch(NUMBER, wanted) and wanted not in ("a", "an")
        return None if not is_number else wanted if wanted.isdigit() else f"{value_of(wanted):g}"
    if len(wanted) == 1 or wanted.isdigit():
        is_introduced = named or wanted.isdigit() or re.search(rf"\b(?:un|le|an?|the) {wanted}\b", plain)
        return wanted if is_introduced and core.says & ~Says.HAS else None
    is_bare = not any(wanted.startswith(f"{it.words} ") for it in cores(wanted, language))  # 'says "tea" on it'
    if (named and named["letter"]) or _NO_WORD.match(wanted) or len(wanted.split()) > _MOST_WANTED or not is_bare:
        return None
    if named and any(map(_NO_WORD.match, wanted.split())):  # "a word starting with S"
        return None
    # "Un prénom écrit dessus" asks for any first name, and not for that word.
    is_described = re.search(rf"\b(?:une?|des|du|l[ea]?|les|son|ton|an?|the|its|your|some) {wanted}", plain)
    return wanted if named or (Says.WRITTEN in core.says and not is_described) else None


def _cores(text: str, languages: Sequence[Language]) -> Iterator[tuple[Core, Language]]:
    if _SYMBOL.search(text):
        return
    for plain in dict.fromkeys(shortenings(timeless(fold(text)))):
        for language in languages:
            is_english_article = language == "fr" != languages[0] and re.match("a (?!une? |des? |du )", plain)
            if not is_english_article or "à" in text:
                yield from ((core, language) for core in cores(plain, language))


def _colour_count(text: str, core: str) -> Node | None:
    if found := _COLOUR_COUNT.fullmatch(core):
        number = 1 if found["number"] == "single" else int(value_of(found["number"]))
        bound = found["before"] or found["after"] or ("or more" if " or more" in core else "")
    elif not (number := _COLOUR_WORDS.get(core, int(bool(_ONE_COLOUR.fullmatch(core))))):
        return None
    else:
        bound = ""
    least = number + 1 if re.fullmatch(MORE, bound) else 1 if re.fullmatch(f"{LESS}|{AT_MOST}", bound) else number
    beyond = None if re.fullmatch(f"{MORE}|{AT_LEAST}", bound) else number + (not re.fullmatch(LESS, bound))
    parts: list[Node] = [ManyColours(text, least)] if least > 1 else []
    parts += [Not(ManyColours(text, beyond))] if beyond and beyond > 1 else []
    return AllOf(tuple(parts)) if len(parts) > 1 else next(iter(parts), None)
