"""Parses a trait's text into a tree, whose leaves are looked up, calculated, looked at or not understood."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import chain

from engine.cards.words import LANGUAGES, Language, fold, without_article
from verifier.knowledge.details import Family
from verifier.knowledge.dictionary import is_spelt_rightly
from verifier.knowledge.facts import Facts
from verifier.knowledge.lexicon import Thing, singular
from verifier.knowledge.measures import Relation, comparisons
from verifier.knowledge.names import Name, Names, Standing
from verifier.knowledge.nodes import (
    AllOf,
    AnyOf,
    Fact,
    Free,
    Looked,
    Node,
    Not,
    Prepared,
    Shade,
    Visible,
    is_read,
    leaves,
)
from verifier.knowledge.phrasing import denied, forms, without_lead_in, without_order
from verifier.knowledge.spelling import is_about_the_name, spelling, without_subject
from verifier.knowledge.terms import Meaning, TermKind, Vocabulary
from verifier.knowledge.visible import VisibleGrammar
from verifier.knowledge.yardsticks import Yardstick

_TONES = {
    "light": r"claire?s?|pales?|pastel|light|light colou?r(?:ed)?",
    "dark": r"fonce(?:e|s|es)?|sombres?|dark|deep",
    None: r"bright|neon|navy|sky|vif|vive|fluo|marine|ciel",
}
_ANYTHING = re.compile(
    r"(?:tout|tous|tout ce que tu veux|n importe (?:quoi|quel(?:le)? \w+)|toutes? (?:les )?\w+|(?:d )?une(?: couleur)?"
    r"|quelque chose|(?:any|every|some)(?:thing| \w+)|all|a(?: colou?r)?)?"
)
_EXCEPT = re.compile(
    r"(?:^|,? )(?:sauf|except[ée]?(?: for)?|hormis|[àa] part|(?:d')?autre (?:chose |couleur )?qu[e']"
    r"|(?:other|apart|different)(?: colou?r)? (?:than|from)) ?"
)
_BUT = re.compile(r",? (?:mais|but) ")
_NEITHER = re.compile(r"(?:^|,? )(?:ni|neither|nor) ")
_COMMA = r"(?<!\d),|,(?!\d)"
_EITHER = re.compile(r"^(?:soit|either|ou bien|ou) ")
_ORS = tuple(
    (re.compile(rf".(?:{words})."), re.compile(rf" *(?:,?(?:{words})|{_COMMA}) *"))
    for words in (" ou bien | ou | et/ou | soit ", " or | and/or ")
)
_AND = re.compile(rf" *(?:,? (?:et|and) |{_COMMA}|[;/&]) *")
_ALONG = re.compile(r" (?=(?:avec|sans|à|with|without) )")
_FALSE_FRIENDS: dict[tuple[Language, str], str] = {
    ("fr", "large"): "de grande largeur",
    ("en", "plate"): "a plate",
    ("en", "mat"): "a mat",
    ("en", "rose"): "a rose",
}
"""Words that are listed traits in the other language but mean something else in the game's, and their rewording."""
_MOST_WORDS = 24
"""The longest text that is parsed, well beyond any real card. It bounds the number of ways to split a text."""


@dataclass(frozen=True)
class Grammar:
    vocabulary: Vocabulary
    names: Names
    facts: Facts
    visible: VisibleGrammar

    def parse(self, text: str, language: Language) -> Node:
        """Parses either language. `language` takes priority for a word that belongs to both."""
        written = re.sub("[’‘ʼ´`]", "'", unicodedata.normalize("NFC", text).lower())
        written = " ".join(re.sub('[«»“”"]', " ", written).split())
        return _Parser(self, language).node(without_order(written.strip(" .!?")))


class _Parser:
    """Parses one trait. Results are memoised by substring, since the ways to split a text overlap."""

    def __init__(self, grammar: Grammar, language: Language) -> None:
        self._vocabulary, self._names = grammar.vocabulary, grammar.names
        self._facts, self._visible = grammar.facts, grammar.visible
        self._languages = sorted(LANGUAGES, key=lambda other: other != language)
        self._nodes: dict[str, Node] = {}

    def node(self, text: str) -> Node:
        text = text.strip(" ,")
        if text not in self._nodes:
            self._nodes[text] = Free(text)  # a placeholder, which stops a rule from recursing on the same text
            joints = (self._exception, self._neither, self._both, self._denial, self._either, self._along_with)
            rules = (self._leaf, *joints, self._paraphrase, self._loose)
            if fold(text) and len(text.split()) <= _MOST_WORDS:
                self._nodes[text] = next(filter(None, (rule(text) for rule in rules)), Free(text))
        return self._nodes[text]

    def _leaf(self, text: str) -> Node | None:
        text = _FALSE_FRIENDS.get((self._languages[0], text), text)
        meaning = self._vocabulary.meaning(text)
        if meaning.kind not in (TermKind.FREE, TermKind.UNSEEABLE):
            return self._other_part(text, meaning) or Prepared(text, meaning)
        core = without_lead_in(text)
        if (
            asked := self._visible.writing(text, self._languages)
            or self._visible.inside(text, self._languages)
            or spelling(core)
        ):
            return asked
        if meaning.kind is TermKind.UNSEEABLE and not (
            _has_joint(text) or (meaning.key == "spelling" and _affirmed(text))
        ):
            # A picture can show what is open "right now", and letters that are "printed on it".
            is_about_looks = meaning.key in ("moment", "spelling") and not self._vocabulary.lists(fold(text))
            return (is_about_looks and self._visible.read(text, self._languages)) or Prepared(text, meaning)
        found = comparisons(core, self._yardstick)
        # An unknown reference object may really include the rest of the card: "plus petit qu'une pomme ou rouge".
        found = found if found and (found[0].limit or not _has_joint(found[0].words)) else ()
        # Whether one thing fits in another depends on more than length, so a listed fact takes priority.
        if not found or not found[0].limit or found[0].relation is Relation.FITS:
            row = self._facts.stating(re.sub(r"^r?entre dans ", "tient dans ", core))
            if row is not None:
                return Fact(text, row)
        if found:
            return found[0] if len(found) == 1 else AllOf(found)
        if shade := self._shade(text):
            return shade
        visible, languages = self._visible, self._languages
        # "Une râpe" is a thing, not a state, but plurals such as "rayures" or "letters" are details on a thing.
        noun = None if re.fullmatch(r"\w+[sx]", core) and visible.bare(core, languages) else self._noun(core)
        return noun or visible.read(text, languages) or visible.bare(core, languages)

    def _other_part(self, text: str, meaning: Meaning) -> Node | None:
        """Catches a loose match to the wrong part: "des manches" (sleeves) is not "un manche" (a handle)."""
        if meaning.key not in self._vocabulary.visible or self._vocabulary.lists(text):
            return None
        affirmed = _affirmed(text)
        node = self._visible.read(affirmed or text, self._languages)
        if isinstance(node, Visible) and all(it.family is Family.PART and it.id != meaning.key for it in node.senses):
            return Not(node) if affirmed else node
        return None

    def _paraphrase(self, text: str) -> Node | None:
        meant = next(filter(None, (self._facts.paraphrases.meant_by(text, it) for it in self._languages)), None)
        if meant is None:
            return None
        return Prepared(text, meant) if isinstance(meant, Meaning) else Fact(text, meant.row)

    def _along_with(self, text: str) -> Node | None:
        """Parses a trait followed by a detail: "rouge à pois", "a mug with no handle"."""
        for joint in _ALONG.finditer(text):
            before, after = self.node(text[: joint.start()]), self.node(text[joint.start() :])
            is_shown = all(isinstance(leaf, Looked | Prepared) for leaf in leaves(after))
            if is_shown and isinstance(before, Prepared | Name | Shade | AllOf) and is_read(before):
                return AllOf((before, after))
        return None

    def _shade(self, text: str) -> Shade | None:
        for form in forms(fold(text)):
            for tone, words in _TONES.items():
                rest = re.sub(rf"\b(?:{words})\b", "", form).strip()
                if not rest and tone:
                    return Shade(text, tone)
                colour = self._vocabulary.meaning(rest) if rest and rest != form else None
                if colour and colour.kind is TermKind.COLOUR and not colour.negated:
                    return Shade(text, tone, colour.key)
        return None

    def _noun(self, text: str) -> Node | None:
        """Parses a noun: "une pomme", "tasse", "a red apple". With no article, "portable" may be an adjective."""
        for language in self._languages:
            noun = without_article(text, language)
            name = self._names.exactly(noun, language)
            if text.startswith("du ") and (stuff := self._vocabulary.meaning(noun)).kind in (
                TermKind.COLOUR,
                TermKind.PROPERTY,
            ):
                return Prepared(noun, stuff)
            if name and name.standing is Standing.KNOWN and name.things and not _is_participle(text, name, language):
                if noun != text or any(_is_everyday(noun, thing, language) for thing in name.things):
                    return name
            elif noun != text and " " in noun:
                for adjective, rest in (noun.split(" ", 1), noun.rsplit(" ", 1)[::-1]):
                    meaning, name = self._vocabulary.meaning(adjective), self._names.exactly(rest, language)
                    if name and name.things and meaning.kind in (TermKind.COLOUR, TermKind.PROPERTY):
                        return AllOf((name, Prepared(adjective, meaning)))
        language = self._languages[0]
        if (noun := without_article(text, language)) != text:
            noun = self._names.respelt(noun, language) or noun
            if (name := self._names.exactly(noun, language)) and name.standing is Standing.KNOWN:
                return name
            if self._names.is_other(noun, language):
                return Name(noun, Standing.OTHER)
        return None

    def _yardstick(self, words: str) -> Thing | Yardstick | None:
        """The thing to compare with: a real elephant rather than a toy, and of several books the median one."""
        nouns = [(core, tongue) for tongue in self._languages for core in self._names.cores(words, tongue)]
        respelt = ((self._names.respelt(noun, tongue) or "", tongue) for noun, tongue in nouns)
        for noun, language in chain(nouns, respelt):
            if stick := self._names.yardstick(noun, language):
                return stick
            if (name := self._names.exactly(noun, language)) and name.things:
                ranks = {thing: thing.common + 3 * _is_everyday(noun, thing, language) for thing in name.things}
                typical = [thing for thing in ranks if ranks[thing] == max(ranks.values())]
                return sorted(typical, key=lambda thing: thing.cm or 0)[(len(typical) - 1) // 2]
        return None

    def _exception(self, text: str) -> Node | None:
        """Parses an exception: "tout sauf rouge", "un fruit sauf une banane", "vert mais pas rond"."""
        if not (joint := _EXCEPT.search(text) or _BUT.search(text)):
            return None
        before, after = text[: joint.start()], text[joint.end() :]
        if not fold(after):
            return None
        if _ANYTHING.fullmatch(fold(without_lead_in(before))):
            excepted = self._listed(after)
            already_denied = joint.re is _BUT and denied(fold(after))  # "tout, mais pas rouge"
            return self.node(after) if already_denied else Not(excepted)
        return AllOf((self.node(before), self.node(after) if joint.re is _BUT else Not(self._listed(after))))

    def _listed(self, text: str) -> Node:
        """Parses a list of exceptions. After "sauf", "rouge et vert" excludes each colour."""
        node = self.node(text)
        return AnyOf(node.parts) if isinstance(node, AllOf) and _AND.search(text) else node

    def _neither(self, text: str) -> Node | None:
        """Parses "ni rouge ni vert", "ne commence ni par A ni par B" or "sans pile ni fil"."""
        opening, *parts = _NEITHER.split(text)
        if len(parts) > 1 and not _affirmed(opening):
            verb = re.sub(r"^(?:qui )?(?:ne |n')", "", opening)
            return Not(AnyOf(self._sharing([f"{verb} {parts[0]}".strip(), *parts[1:]])))
        if parts and opening and (first := _affirmed(opening)):
            return Not(AnyOf(self._sharing([first, *(re.sub(r"^(?:ne |n')", "", part) for part in parts)])))
        return None

    def _both(self, text: str) -> Node | None:
        """Splits at "and" only if every part is understood: "a des bras et des jambes" is one trait."""
        parts = [part for part in _AND.split(text) if fold(part)]
        if len(parts) < 2 or any(present.search(text) for present, _ in _ORS):
            return None
        nodes = self._sharing(parts)
        return AllOf(nodes) if all(map(is_read, nodes)) else None

    def _denial(self, text: str) -> Node | None:
        """Parses a negation. "Not red or green" is neither; "pas rouge ou pas rond" is left to `_either`."""
        rest = _affirmed(text)
        if rest and not re.search(r" (?:ou|or) (?:pas|not|non|ne|sans|without) ", text):
            # "No" and "sans" usually mean that a part is absent, but not in "no bigger than a fist".
            nodes = (self.node(rest), self.node(re.sub(r"^(?:with|avec) ", "", rest)))
            read = next((node for node in nodes if is_read(node) and not isinstance(node, Name)), nodes[0])
            # What is not understood stays in the card's own words, for the reason to quote.
            return None if isinstance(read, Free) else Not(read)
        return None

    def _either(self, text: str) -> Node | None:
        for present, joint in _ORS:  # "ou" first, for "or" is also French for gold
            parts = [part for part in joint.split(_EITHER.sub("", without_lead_in(text))) if fold(part)]
            if present.search(text) and len(parts) > 1:
                return AnyOf(self._sharing(parts))
        return None

    def _sharing(self, parts: list[str]) -> tuple[Node, ...]:
        """Parses a list whose later parts may reuse the first one's opening words: "commence par M ou P"."""
        first, words = self.node(parts[0]), re.findall(r"[^ ']+[ ']", parts[0])
        openings = ["".join(words[:count]) for count in range(1, len(words) + 1)]

        def completed(part: str) -> Node:
            alone = self.node(part)
            if isinstance(first, Looked) and not isinstance(alone, Not | Looked):  # "avec du rouge et du bleu"
                leaning = (self._leaf(opening + part) for opening in openings)
                if same := next((node for node in leaning if type(node) is type(first)), None):
                    return same
            if isinstance(alone, Not) or (isinstance(alone, Prepared) and alone.meaning.kind is not TermKind.LETTER):
                return alone
            if isinstance(alone, Name) and isinstance(first, Name):
                return alone
            leaning = (self._leaf(opening + part) for opening in openings)
            return next((node for node in leaning if node and _is_alike(first, node)), alone)

        return (first, *map(completed, parts[1:]))

    def _loose(self, text: str) -> Node | None:
        """The last resort: "le bleu", "rond bleu", typos such as "rouje", and other traits that no picture shows."""
        meaning, words = self._vocabulary.meaning(text), text.split()
        if meaning.kind is TermKind.UNSEEABLE:
            return Prepared(text, meaning)
        if len(words) == 2:
            one, two = (Prepared(word, self._vocabulary.meaning(word)) for word in words)
            kinds = {one.meaning.kind, two.meaning.kind}
            if words[0] in ("le", "du", "the") and two.meaning.kind in (TermKind.COLOUR, TermKind.PROPERTY):
                return two
            # Two colours side by side are a shade, and "a" is an article.
            if not kinds & {TermKind.FREE, TermKind.UNSEEABLE} and kinds != {TermKind.COLOUR} and words[0] not in "aà":
                return AllOf((one, two))
        if meant := self._vocabulary.likely_typo(text):
            odd = " ".join(word for word in words if fold(word) not in fold(meant).split())
            if not any(is_spelt_rightly(odd, language, everyday=True) for language in LANGUAGES):
                return self.node(meant)
        return Prepared(text, Meaning(TermKind.UNSEEABLE, "spelling")) if is_about_the_name(text) else None


def _affirmed(text: str) -> str | None:
    """The text without its negation, or None. Accents and commas are kept if possible, for "salé" and "1,5 kg"."""
    spaced = re.sub(
        r"\b(n|isn|doesn|don|can|won|couldn|hasn|mustn|there)'", r"\1 ", without_lead_in(without_subject(text))
    )
    spaced = re.sub(r" (?:du tout|at all)$|(?<=aucune) trace de|(?<=no) trace of", "", spaced)
    spaced = re.sub(r"\b(pas|not) (?:trop|too|du tout|at all) ", r"\1 ", spaced)
    return denied(spaced) or denied(fold(text))


def _is_everyday(noun: str, thing: Thing, language: Language) -> bool:
    return singular(thing.names[language][0]) == singular(noun)


def _is_participle(text: str, name: Name, language: Language) -> bool:
    """Names are matched without their accents, but what is "étoilé" is not "une étoile"."""
    spellings = (word for thing in name.things for word in thing.names[language])
    return text.endswith(("é", "ée")) and not any(word.endswith(("é", "ée")) for word in spellings)


def _is_alike(one: Node, other: Node) -> bool:
    """Whether the two nodes are similar enough to share the opening of one sentence."""
    if isinstance(one, Prepared | Fact | Looked):
        is_prepared = isinstance(other, Prepared) and other.meaning.kind is not TermKind.UNSEEABLE
        return is_prepared or isinstance(other, Fact | Looked)
    return type(one) is type(other) and is_read(other)


def _has_joint(text: str) -> bool:
    return bool(re.search(r".\b(?:ou|or|et|and|ni|nor|mais|but|sauf|except)\b.|,", text))
