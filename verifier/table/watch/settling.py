"""Explaining a change that has come to rest: first by what was already there, then by cards, then as something new."""

from dataclasses import dataclass, field

import numpy as np

from verifier.imaging.geometry import Mask
from verifier.table.watch import masks
from verifier.table.watch.glimpses import CLEAR_VIEW, Glimpse
from verifier.table.watch.likeness import containment, locate, palette, resemblance
from verifier.table.watch.masks import Array
from verifier.table.watch.scene import Kind, Layer, Patch
from verifier.table.watch.site import Piece, Site

SAME_THING = 0.62  # resemblance of palettes. One object after a nudge scores 0.8; two different ones rarely 0.5
FOUND_AGAIN = 0.7  # share of its pixels


@dataclass(eq=False)
class Account:
    """What happened at a site."""

    lifted: list[Layer] = field(default_factory=list)
    """Every layer that left its place, including those that only moved."""
    moved: dict[Layer, Patch] = field(default_factory=dict)
    motions: dict[Layer, Array] = field(default_factory=dict)
    """3x3, for the layers whose rigid motion is known."""
    cards: list[Glimpse] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    """What is left to explain."""

    @property
    def gone(self) -> list[Layer]:
        return [layer for layer in self.lifted if layer not in self.moved]


def account_for(site: Site, glimpses: list[Glimpse]) -> Account:
    account = Account(lifted=site.disturbed())
    looks = {layer: _look(site, layer) for layer in account.lifted if layer.kind is not Kind.BODY}
    site.lift(account.lifted)
    account.pieces = site.pieces()
    _match_whole(site, account, looks)
    _match_within(site, account, looks)
    _lay_cards(site, account, glimpses)
    _match_whole(site, account, looks)
    _keep_covered(site, account)
    return account


def _look(site: Site, layer: Layer) -> tuple[Mask, Array]:
    """The part of a layer that should show if it has only been pushed, and its colours."""
    mask = site.visible[layer]
    if masks.count(mask) < 40:
        mask = layer.patch.mask_in(site.window)
    return mask, palette(layer.patch.rgb_in(site.window), mask)


def _match_whole(site: Site, account: Account, looks: dict[Layer, tuple[Mask, Array]]) -> None:
    """A piece with the colours and the size of an object that has gone is that object, however it has turned."""
    for layer in account.gone:
        if layer not in looks or layer.card or not account.pieces:
            continue
        whole = palette(layer.patch.rgb, layer.patch.mask)
        scores = [
            max(resemblance(colours, piece.colours) for colours in (looks[layer][1], whole)) for piece in account.pieces
        ]
        piece = account.pieces[int(np.argmax(scores))]
        with_card = any(other.card is layer.on is not None for other in account.gone)
        if max(scores) >= SAME_THING and piece.newness > 0.4 and not with_card and piece.area < 1.25 * whole.sum():
            account.moved[layer] = site.patch(piece.mask)
            account.pieces.remove(piece)
            site.accept(masks.grown(piece.mask, 2))


def _match_within(site: Site, account: Account, looks: dict[Layer, tuple[Mask, Array]]) -> None:
    """Look for the others inside larger pieces: pushed along with their card, or by what was put down beside them."""
    if not account.pieces:
        return
    left = sum(piece.colours for piece in account.pieces)
    unexplained = masks.grown(masks.filled(np.logical_or.reduce([piece.mask for piece in account.pieces])), 2)
    found = []
    for layer in account.gone:
        if layer not in looks or containment(looks[layer][1], np.asarray(left)) < 0.4:
            continue
        mask = looks[layer][0]
        motion, share = locate(layer.patch.rgb_in(site.window), mask, site.after, site.moment.noise)
        to_window = np.array([[1, 0, -site.window.x], [0, 1, -site.window.y], [0, 0, 1]])
        motion = np.linalg.inv(to_window) @ motion @ to_window
        patch = layer.patch.moved(motion)
        in_place = np.allclose(motion, np.eye(3))
        if share >= (0.45 if in_place else FOUND_AGAIN) and masks.share(unexplained, patch.mask_in(site.window)) > 0.5:
            account.moved[layer], account.motions[layer] = patch, motion
            found.append(layer)
    if not found:
        return
    found.sort(key=site.scene.layers.index)
    explained = np.zeros_like(site.region)
    for layer in found:
        site.put_back(layer, account.moved[layer])
        explained |= account.moved[layer].mask_in(site.window)
    # A pose is never exact, so what is left of the outline and of fine detail is no new object.
    account.pieces = [piece for piece in site.pieces() if not is_remnant(piece, explained)]


def _keep_covered(site: Site, account: Account) -> None:
    """What was not found again, but whose place is hardly seen to be empty, lies under something new."""
    explained = np.zeros_like(site.region)
    new = masks.filled(masks.closed(np.logical_or.reduce([explained, *(piece.mask for piece in account.pieces)]), 3))
    # An object of the table's colour makes the card under it look gone, but fills its place.
    free = [layer for layer in site.scene.free_cards() if layer in account.gone]
    filled_in = [layer for layer in free if masks.share(new, layer.patch.mask_in(site.window)) > 0.85]
    covered = [
        layer
        for layer in account.gone
        if layer.kind is not Kind.BODY and (site.vacated[layer] < 0.2 or (layer in filled_in and not account.cards))
    ]
    for layer in sorted(covered, key=site.scene.layers.index):
        account.lifted.remove(layer)
        site.put_back(layer, layer.patch)
        site.layers.append(layer)
        explained |= layer.patch.mask_in(site.window)
    for glimpse in account.cards if covered else ():
        site.lay(glimpse.patch)
    if covered and account.pieces:
        account.pieces = [piece for piece in site.pieces() if not is_remnant(piece, explained)]


def is_remnant(piece: Piece, explained: Mask) -> bool:
    if piece.is_on_print or masks.opened(piece.mask & ~masks.grown(explained, 3), 2).any():
        return False
    return resemblance(piece.colours, piece.old_colours) > 0.45 or not masks.opened(piece.mask, 5).any()


def _lay_cards(site: Site, account: Account, glimpses: list[Glimpse]) -> None:
    """Put in the cards that were glimpsed here and have not been taken away since."""
    laid = np.zeros_like(site.region)
    for glimpse in glimpses:
        mask, card = glimpse.patch.mask_in(site.window), glimpse.card
        by_marker = card.seen is not None and card.seen.read_by == "marker"
        if site.revealed(glimpse.patch.rgb_in(site.window), site.before, masks.shrunk(mask, 2)) > 0.3:
            continue
        if not by_marker and masks.share(laid, mask) > 0.5:
            continue
        if any(
            layer.card and masks.share(patch.mask_in(site.window), mask) > 0.75
            for layer, patch in account.moved.items()
        ):
            continue
        # The points that were read beside an object of a card's size may be those of the card under it.
        if not (by_marker or (card.seen and card.seen.text)) and not _bears_something(site, account, glimpse, mask):
            continue
        site.lay(glimpse.patch)
        site.laid_bare += [glimpse.patch] if glimpse.flaw < 0.03 else []
        laid |= mask
        account.cards.append(glimpse)
    if account.cards:
        explained = np.logical_or.reduce([laid, *(patch.mask_in(site.window) for patch in account.moved.values())])
        site.region |= laid
        account.pieces = [piece for piece in site.pieces() if not is_remnant(piece, explained)]


def _bears_something(site: Site, account: Account, glimpse: Glimpse, mask: Mask) -> bool:
    """An unread rectangle is a card if it was seen whole and has been covered since. Otherwise it may be a box."""
    if glimpse.flaw > 4 * CLEAR_VIEW or not account.pieces:
        return False
    return site.covering(glimpse.sight, mask) > 0.12
