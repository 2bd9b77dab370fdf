"""The tree that a trait's text becomes."""

from collections.abc import Iterator
from dataclasses import dataclass

from verifier.knowledge.details import Detail, Family
from verifier.knowledge.measures import Comparison
from verifier.knowledge.names import Name
from verifier.knowledge.spelling import Aspect, Spelling
from verifier.knowledge.terms import Meaning, TermKind


@dataclass(frozen=True)
class Prepared:
    """A trait found in the vocabulary: a letter, a colour, a property, or something that no picture shows."""

    text: str
    meaning: Meaning


@dataclass(frozen=True)
class Fact:
    text: str
    row: int


@dataclass(frozen=True)
class Free:
    """Text that the grammar cannot parse, which the players must judge."""

    text: str


@dataclass(frozen=True)
class Shade:
    """A shade of a colour, such as "bleu clair", or a tone alone, such as "clair"."""

    text: str
    tone: str | None
    colour: str | None = None


@dataclass(frozen=True)
class Visible:
    """A part, a pattern, a motif, a mark or a state."""

    text: str
    senses: tuple[Detail, ...]
    """The possible meanings, chosen by the object's kind: "a bell" differs on a bicycle and on a mug."""
    adjective: str | None = None
    """The colour or material that the card asks of a part, in English."""
    count: int | None = None


@dataclass(frozen=True)
class Written:
    """A given letter, number or word is written on the object."""

    text: str
    wanted: str


@dataclass(frozen=True)
class SomeColour:
    """The colour is somewhere on the object, in any amount."""

    text: str
    colour: str


@dataclass(frozen=True)
class ManyColours:
    text: str
    least: int


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Node", ...]


Looked = Visible | Written | SomeColour | ManyColours
"""The leaves that are decided by looking at the particular object."""
OfKind = Prepared | Fact | Free | Shade | Comparison | Spelling | Name
Leaf = OfKind | Looked
Node = Leaf | Not | AllOf | AnyOf


def leaves(node: Node) -> Iterator[Leaf]:
    if isinstance(node, Not):
        yield from leaves(node.part)
    elif isinstance(node, AllOf | AnyOf):
        for part in node.parts:
            yield from leaves(part)
    else:
        yield node


def asked_of_the_name(leaf: Leaf) -> Spelling | None:
    if isinstance(leaf, Prepared) and leaf.meaning.kind is TermKind.LETTER:
        return Spelling(Aspect.START, leaf.meaning.key.lower())
    return leaf if isinstance(leaf, Spelling) else None


def has_a_place(leaf: Looked | None) -> bool:
    """A player can point at a stripe or a word, but not at a state or a number of colours."""
    if isinstance(leaf, Visible):
        return not leaf.count and all(sense.family is not Family.STATE for sense in leaf.senses)
    return isinstance(leaf, Written | SomeColour)


def is_read(node: Node) -> bool:
    """Whether every leaf is understood, and none compares with an unknown object."""
    return not any(isinstance(leaf, Free) or (isinstance(leaf, Comparison) and not leaf.limit) for leaf in leaves(node))
