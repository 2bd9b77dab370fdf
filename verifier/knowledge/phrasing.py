"""Normalises the ways to phrase one trait: "that has a handle" and "with handles" both ask for a handle.

Nearly everything here takes folded text, and treats the vocabulary's words and a card's text alike.
"""

import re
from collections.abc import Iterator

_ARTICLE = r"(?:(?:an?|the|your|some|une?|des|du|de la|les?|la|l|ta|votre) )?"
_OPENINGS = (
    (
        "with ",
        r"has got|has|have|having|(?:fitted |equipped )?with|avec|possede|ayant"
        r"|(?:muni|equipe|dote|pourvu)e?s? de?|a(?= (?:une?|des|du) )",
    ),
    (
        "for ",
        r"(?:used|made|meant|good) (?:for|to)|for|to|(?:sert|servent|servant|utile) (?:a|pour)"
        r"|(?:utilise|fait|concu)e?s? pour|pour",
    ),
    ("can ", r"(?:(?:you|one|we) )?can|able to|(?:que? )?(?:l )?on peut(?: les?| la| l)?|capable de?|peut|peuvent"),
    (
        "at ",
        r"(?:(?:(?:usually |normally )?(?:found|kept|used|stored)|belongs|goes|lives|comes) )?(?:in|from)"
        r"|(?:(?:se trouve|se range|s utilise|qu on trouve|va) )?dans",
    ),
)
_REWRITES = tuple((plain, re.compile(f"(?:{ways}) {_ARTICLE}")) for plain, ways in _OPENINGS)
_LEAD_IN = re.compile(
    r"(?:something|anything|quelque chose(?: de?)?|(?:an? |un )?(?:objec?t|thing|item|truc)|that|which|qui|it s|it|is"
    r"|c est|est|soit|ca|il|elle|feels|looks|very|quite|rather|really|all|tres|plutot|assez|toute?|mainly|mostly"
    r"|still|encore|deja|completely|completement"
    r"|surtout|principalement|made (?:of|from|out of|in(?= (?:wood|metal|plastic|glass)))|(?:fait|fabrique)e?s?|en|de"
    r"|in|colou?r|couleur|shaped like|(?:in )?the shape of|forme(?: de?)?) "
)
_SUBJECT = re.compile(
    r"^(?:(?:something|quelque chose(?: de)?|(?:an? |un )?(?:objec?t|thing|item|truc)(?: de)?|that|which|qui|it's|it|is"
    r"|c'est|est|[çc]a|il(?! y)|elle|doit (?:être|etre)|must be"
    r"|(?:tout )?ce(?= qui)|(?:any|every)thing(?= that| which)) )+"
)
_ORDER = re.compile(
    r"^(?:(?:trouve|cherche|rapporte|apporte|ram[eè]ne)z?(?:-moi)?|find(?: me)?|fetch|bring(?: me| back)?|look for) "
    r"(?=un objet |un truc |quelque chose |something |an (?:object|item) )"
)
_OF_AN_OBJECT = re.compile(r"(?:an? )?(.+) (?:object|thing|item|shape|colou?r)")
_TAIL = re.compile(r" (?:it|them|to the touch|to touch|au toucher|(?:in )?colou?r(?:ed)?|(?:in )?shaped?)$")
_MOMENT = re.compile(
    r" ?\b(?:right now|now|at the moment|currently|today|en ce moment|maintenant|actuellement|aujourd hui)\b"
)
_NEGATIONS = tuple(
    (re.compile(pattern), rest)
    for pattern, rest in (
        (r"(?:you )?(?:cannot|can not|can t|could not|couldn t) (.+)", r"can \1"),
        (r"(?:with |has |there is |there s )?nothing (written|printed|drawn)(.*)", r"with something \1\2"),
        (r"without anything (written|printed|drawn)(.*)", r"with something \1\2"),
        (r"(?:sans |avec |n a |(?:ou )?(?:il )?n y a )?rien (?:de |d[' ])(.+)", r"avec quelque chose d \1"),
        (r"(?:without(?: any| a single)?|(?:with|has|has got|there is|there s|there are) no|no) (.+)", r"with \1"),
        (r"nothing (.+ (?:about|on|in) it)", r"with \1"),
        (r"(?:not|pas) (?:a(?: single)?|one|une?(?: seule?)?) (.+ (?:on it|dessus))", r"with \1"),
        (r"(?:not|pas) ((?:a|une?) (?:speck|trace|hint|bit|drop|touche|goutte) (?:of|de?) .+)", r"with \1"),
        (r"(?:does not|doesn t|must not|mustn t) have (?:any )?(.+)", r"with \1"),
        (r"(?:has not got|hasn t got|lacking|missing its|free of|not a single) (?:any )?(.+)", r"with \1"),
        (r"(?:depourvue?s? de?|vierge de(?: toute?)?|y a pas de?|pas une? seule?|n a plus(?: de?)?) (.+)", r"avec \1"),
        (r"(?:ou )?(?:on )?ne (?:voit|porte|montre|possede|comporte) aucune? (.+)", r"avec \1"),
        (r"(.+?)(?: est| sont)? interdite?s?", r"avec \1"),
        (r"no (.+) allowed", r"with \1"),
        (r"(?:n est plus|no longer|not yet|(?:must not|mustn t) be|ne doit pas [eê]tre) (.+)", r"\1"),
        (r"(?:(?:sans |avec |n a |(?:il )?n y a |ne contient )?aucune?|sans l[ea] moindre) (.+)", r"avec \1"),
        (r"(?:sans|(?:n a |(?:il )?n y a |ne (?:contient|porte) )pas de?) (.+)", r"avec \1"),
        (r"pas de? (?!couleur|forme)(.+)", r"avec \1"),
        (r"(?:not|non|pas|isn t|does not|doesn t|will not|won t|(?:ce )?n est pas) (.+)", r"\1"),
        (r"(on |)ne? (.+) (?:pas|jamais)( .+|)", r"\1\2\3"),
        (r"(you |)(?:do not|don t|never|jamais) (.+)", r"\1\2"),
    )
)
_LETTER = re.compile(
    r"(?:(?:(?:son |le )?nom |(?:its )?name )?"
    r"(?:(?:commence|commencant|debute) par|(?:start|begin)(?:s|ing|ning)? with)"
    r"|initiale?)?(?: ?(?:la |the )?lett(?:re|er))?(?: an?| un)? (\w)"
)


def forms(plain: str) -> Iterator[str]:
    """Yields ever shorter forms of the text: "is made of wood", then "made of wood", then "wood"."""
    for form in shortenings(plain):
        yield form
        for opening, ways in _REWRITES:
            if found := ways.match(form):
                yield opening + form[found.end() :]


def without_lead_in(text: str) -> str:
    """Strips the subject from unfolded text: "quelque chose qui pèse 1,5 kg" gives "pèse 1,5 kg"."""
    return _SUBJECT.sub("", text)


def without_order(text: str) -> str:
    """Strips an opening command: "trouve un objet qui roule" gives "un objet qui roule"."""
    return _ORDER.sub("", text)


def denied(plain: str) -> str | None:
    """The trait that a negation such as "not heavy" or "sans couvercle" denies, or None if there is none."""
    found = (
        match.expand(rest) for form in shortenings(plain) for way, rest in _NEGATIONS if (match := way.fullmatch(form))
    )
    return next(found, None)


def letter_asked(plain: str) -> str | None:
    """The character in "starts with b" or "la lettre b"."""
    return next((found[1] for form in shortenings(plain) if (found := _LETTER.fullmatch(form))), None)


def timeless(plain: str) -> str:
    """The text without phrases such as "right now"."""
    return _MOMENT.sub("", plain).strip()


def shortenings(plain: str) -> Iterator[str]:
    """The text, then with one lead-in fewer each time."""
    # The article goes only with "object": "a light object" is light, but "a light" is a lamp.
    noun_phrase = _OF_AN_OBJECT.fullmatch(plain)
    for form in dict.fromkeys((plain, noun_phrase[1] if noun_phrase else plain, _TAIL.sub("", plain))):
        yield form
        while lead_in := _LEAD_IN.match(form):
            form = form[lead_in.end() :]
            yield form
