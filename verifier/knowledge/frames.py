"""Strips the words that only say that something shows on the object, as in "on y voit un … dessiné dessus".

All text is folded. The remaining core must be in the vocabulary as a whole, so no qualifier is silently dropped.
"""

import re
from collections.abc import Iterator
from enum import Flag, auto
from functools import cache
from typing import NamedTuple

from engine.cards.words import Language


class Says(Flag):
    """What the stripped words said about the core."""

    NOTHING = 0
    HAS = auto()
    ON_IT = auto()
    DRAWN = auto()
    WRITTEN = auto()


class Core(NamedTuple):
    words: str
    says: Says


_E = "e?s?"  # a French participle's endings
_PLACE = re.compile(r"(?:une?|l[ea]?|an?|the) ")
"""An article after "on" marks a place: a thing "on wheels" has wheels, but one "on a plate" has no plate."""
_BEFORE: dict[Language, dict[Says, str]] = {
    "fr": {
        Says.NOTHING: r"une?|des|du|de la|de|d|les?|la|l|son|sa|ses|plusieurs|quelques|au moins une?|beaucoup|plein"
        r"|petit{E}|grand{E}|gros(?:se)?s?|joli{E}|ou|sur (?:lequel|laquelle)|dont|qu|qui|ca|il|elle|est|sont|doit"
        r"|etre|a ete|encore|bien|tout{E}|soigneusement|meme|sur (?:lequel|laquelle) est",
        Says.HAS: r"avec|a|aux?|y a|avoir|possede|ayant|possedant|comporte|comportant|comprend|contient|contenant"
        r"|presente|porte|portant|apparait|apparaissent|figure|figurent|d ou (?:sort|depasse)|on y compte"
        r"|(?:on )?(?:y )?(?:voit|trouve|apercoit|distingue|remarque|peut (?:y )?(?:voir|trouver))|laisse voir"
        r"|(?:muni|equipe|dote|pourvu|garni|agremente|perce|surmonte|coiffe|entoure|rehausse){E} (?:de?|avec)"
        r"|(?:se )?ferme{E} (?:avec|par)"
        r"|(?:(?:repose|monte|pose){E} )?sur|(?:se )?(?:termine|fini){E} par"
        r"|(?:tout )?(?:petit )?peu|(?:touche|pointe|note|soupcon|trace|brin|bout|morceau|coin|zone|partie|detail"
        r"|element|tache)s?(?: est| sont)?|en partie|partiellement",
        Says.ON_IT: r"(?:orne|decore|couvert|recouvert|parseme|constelle){E} (?:de?|avec)|montre|montrant"
        r"|arbore|affiche|dessus",
        Says.DRAWN: r"(?:motif|dessin|image|photo|imprime|illustration|decor)s?(?: a| en forme de?| representant)?"
        r"|(?:illustre|imprime|brode){E} (?:de?|avec)|a l effigie"
        r"|representant|(?:est )?(?:peint|dessine|imprime){E}|facon",
        Says.WRITTEN: r"on (?:y )?(?:lit|peut (?:y )?lire)|(?:c est )?(?:ecrit|marque|inscrit){E}",
    },
    "en": {
        Says.NOTHING: r"an?|the|any|its|one|several|a few|at least (?:one|an?)|lots of|a lot of|plenty of|visible|small"
        r"|little|tiny|big|large|where|that|which|it|is|must|some (?:kind|sort) of|whose|still|be|gone"
        r"|has been|been|left|all|neatly|wide|even|loads of|full of|can you",
        Says.HAS: r"with|has(?: got)?|have|having|s got|got|there (?:is|s|are)|some|contains|includes|features"
        r"|featuring"
        r"|(?:comes|fitted|equipped|closes|fastens|does up) with|wears|wearing|sports|carry|carries|bears"
        r"|bearing|topped with"
        r"|(?:you can )?(?:see|spot|find)|(?:(?:stands|rests|sits|runs) )?on|ends in"
        r"|(?:bit|touch|patch|splash|hint|dash|speck|trace|spot|streak|part|drop|dab)(?:e?s)?(?: of(?: it is)?| is)?"
        r"|partly|partially",
        Says.ON_IT: r"(?:decorated|covered|dotted|adorned) (?:in|with)|shows?|showing|display(?:s|ing)",
        Says.DRAWN: r"(?:picture|drawing|photo|image|illustration|pattern|print)s? of|(?:printed|illustrated) with"
        r"|depict(?:s|ing)",
        Says.WRITTEN: r"(?:you can )?read|reads|says|saying|marked(?: with)?|labell?ed(?: with)?|spells",
    },
}
_AFTER: dict[Language, dict[Says, str]] = {
    "fr": {
        Says.NOTHING: r"est|sont|bien|au moins|y|doit|suffit",
        Says.HAS: r"(?:visible|apparent|attache|cousu|fixe|integre|accroche|present){E}|en vue|dedans|au bout|devant"
        r"|derriere|autour|par endroits|qui (?:pend|depasse)|indique{E}",
        Says.ON_IT: r"dessus|sur l objet|sur lui|sur le (?:dessus|cote|devant)|quelque part|colle{E}|figur(?:e|ent|er)"
        r"|apparai(?:t|tre|ssent)",
        Says.DRAWN: r"(?:dessine|imprime|peint|brode|represente|grave){E}|en (?:photo|image|dessin|motif|decoration)",
        Says.WRITTEN: r"(?:ecrit|marque|inscrit|note){E}|lisibles?|a lire",
    },
    "en": {
        Says.NOTHING: r"is|are|at all|counts|please|of any (?:kind|sort)",
        Says.HAS: r"visible|showing|attached(?: to it)?|sewn on|in it|in sight|in view|to be seen|about it|you can see"
        r"|bits?|parts?|details?|patch(?:es)?|accents?|(?:at|on) the end|inside|in places|on top|sticking out"
        r"|hanging off(?: it)?|running across(?: it)?",
        Says.ON_IT: r"(?:stuck )?on (?:it|them|the (?:object|front|side|top|outside))|(?:stuck |stamped )?on"
        r"|stamped|somewhere|anywhere"
        r"|all over(?: it)?|appears",
        Says.DRAWN: r"(?:drawn|printed|painted|pictured|embroidered|shown)(?: on)?|patterned"
        r"|(?:pattern|print|motif|design|drawing|picture|decoration)s?",
        Says.WRITTEN: r"written(?: on)?|you can read",
    },
}


def cores(plain: str, language: Language) -> list[Core]:
    """Every way to strip the text, longest core first, so that "zebra print" is matched before "zebra"."""
    found, waiting = {Core(plain, Says.NOTHING)}, [Core(plain, Says.NOTHING)]
    while waiting:
        fresh = set(_peeled_once(waiting.pop(), language)) - found
        found |= fresh
        waiting += fresh
    return sorted(found, key=lambda core: (-len(core.words), core.words, -core.says.value))


def _peeled_once(core: Core, language: Language) -> Iterator[Core]:
    words = core.words.split()
    for cut in range(1, len(words)):
        head, tail = " ".join(words[:cut]), " ".join(words[cut:])
        for says, pattern in _patterns(language, before=True):
            if pattern.fullmatch(head) and not (head.endswith(("sur", "on")) and _PLACE.match(tail)):
                yield Core(tail, core.says | says)
        for says, pattern in _patterns(language, before=False):
            if pattern.fullmatch(tail):
                yield Core(head, core.says | says)


@cache
def _patterns(language: Language, before: bool) -> list[tuple[Says, re.Pattern[str]]]:
    table = (_BEFORE if before else _AFTER)[language]
    return [(says, re.compile(words.format(E=_E))) for says, words in table.items()]
