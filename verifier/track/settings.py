"""The watcher's thresholds. Unless a line says otherwise, each was set on the real footage and on simulated games."""

# Motion. Lengths are in pixels of the coarse picture.
COARSE_AREA = 480 * 270
STEP = 0.06
"""Seconds between analysed frames: a card that shows for a third of a second is seen five times."""
LONGEST_GAP = 2.0
"""Seconds between frames, beyond which nothing is known to have been still."""
LEAST_CONTRAST, NOISE_TIMES, EDGE_SLACK = 9, 3, 0.3
"""A pixel differs by more than this many levels, plus the noise, plus a share of the contrast around it."""
DISTINCT_FROM = 18
"""Levels by which some of a blob must differ from all the other picture's pixels around it."""
LEAST_AREA, PLAIN_AREA = 30, 260
"""On a dining table a die covers 40, and a card 450 to 900."""
LEAST_CONTACT = 8
"""Of a blob with the picture's edge: less is a corner, and no wrist."""
ARM_GAP, SWAY = 2, 10
"""Half the gap that still joins a blob to an arm; and the distance within which a scrap is likely of it."""
WAKE, WAKE_AREA = 30, 120
"""The distance around a blob in which a hand's coming or going is looked for, and the area that shows one."""
GLIMPSE, SMALL_REST, LETTING_GO = 0.11, 0.25, 0.8
"""Seconds of stillness before a blob is looked at: a plain one, a small one, and one that a hand may yet lift."""
RESTED_FROM = 0.94
"""Of a blob, that must be still. Compression makes a few pixels flicker for ever."""
SURVEY_EVERY, SURVEYED_AREA = 1.2, 90
"""Seconds between surveys, at least; and what must have come to rest for one."""
SHAKING = 0.15
"""Seconds after a knock to the camera in which nothing is looked at."""
REFRESH = 2.0
"""Seconds between updates of the remembered table, where nothing has changed."""
REFOCUS = 2.0
"""Seconds for which a picture that has gone soft is waited for. An autofocus hunts for about one."""

# Jobs
NEIGHBOURS = 6
"""Jobs that lie this close are done in their order."""
MOST_WAITING = 48
"""Each keeps its frame. Beyond that, a place has its turn once there is room."""
BEHIND = 1.5
"""Seconds for which a look has waited, from which the players are told."""

# Background
MOST_LAYERS, KEPT_MAPS = 200, 24
STILL_COVERING = 0.25
"""Of the pixels that a thing had changed. If fewer differ from what lay under it, it has gone."""
SAME_PLACE = 0.5
"""The IoU of a layer with its thing."""
FINE_FROM = 17
"""Cells along a thing, for a map that was made of a wider place to serve."""
OUTDATED = 0.15
"""Of a place, that has changed since a map was made, for that map to be of no use."""

# Change
CONTEXT, SMALLEST_VIEW = 1.8, 0.14
"""A view's side, in sides of its region, and at least in the picture's span."""
VIEW_PATCHES = 400, 500
"""For a close view, and for the whole picture."""
WORTH_A_LOOK = 0.15
"""The probability of a thing that came or went, in a survey."""
SURE, LEAST_CELLS, NECK = 0.7, 3, 0.3
"""A thing has this probability on so many cells. Cells of the lower one link its parts."""
LEAST_PERSON_CELLS = 5
"""Fewer are no fingertip, but a cable or a corner at the picture's edge."""
SURE_HAND = 0.9
"""The probability of a hand from which it is one, though its arm does not show."""
AGREES_FROM = 0.65
"""The IoU with the decision's own mask, from which the segmenter's is taken."""
UNCOVERED_FROM, PUSHED_FROM = 0.8, 0.3
"""Of a thing, that lies where scenery has left; and the IoU with its old place, of one that was only pushed."""
SURELY_NEW = 0.6
"""The mean probability from which a thing is new, though it looks much like what lay there."""
ON_A_CARD, WORN_FROM = 0.12, 0.4
"""Of the cells around a thing, that a person fills: for a hand to be on a card, and for any thing to be theirs."""
WITH_A_CARD, PRINT_LENGTH = 0.15, 0.75
"""With this probability of a new card, and shorter than this in card widths, a thing is that card's print."""
COVERED_FROM = 0.08
"""Of a card, that an object hides, for its words to be left unread."""
LEAST_CARD_CELLS = 20
"""Fewer are the rim of a flat object."""
SLIPPED_BELOW = 0.3
"""Of a thing's pixels, that differ."""
UNCHANGED_FROM = 0.92
"""The cosine of mean patch features, from which nothing has come even where one picture seems bare."""
NO_OUTLINE = 0.7
"""What is left of a thing's probability when the segmenter does not agree."""
GRIPPED_FROM = 0.6
"""Of a thing's cells, that the decision calls held."""
WENT_FROM, HIDDEN_FROM = 0.5, 0.15
"""Of a thing's cells: that have gone, for it to have moved; and that a person covers, for its fate to be left open."""

# Tracks
REST = 0.28
"""Seconds of stillness that confirm an object: longer than a hand's pause as it turns back."""
LEAVING = 0.4
"""Seconds in which an object that has left its place may turn up beside it."""
NUDGE, SLIDE = 0.45, 1.6
"""In the object's lengths: how far it may move and stay the same find; and if that uncovers its card."""
SAME_OUTLINE = 0.85
"""The IoU from which a thing is the one that lay there whatever its look, which a loss of colour or focus changes."""
ONE_GESTURE = 1.2
"""Seconds within which two things that touch are parts of one, unless each has a card."""
SWAPPED_FROM = 0.2
"""The IoU from which another object has taken the place of one that left."""
ON_CARD = 0.3
"""In card widths, between an object and its card."""
FOUND_AGAIN = 0.3
"""The IoU with its former box, from which an object is the one that lay there before an interruption."""
UNCOVERS_WITHIN = 5.0
"""Seconds after an object has left a place, in which a card that shows there is its own."""
PAWN_LENGTH, CARD_WIDTH = 0.7, 1 / 19
"""In card widths; and a card in the picture's span until one is read, as under a camera over a dining table."""
LIKELY_NEW, PLAINLY_NEW = 0.6, 0.8
"""The probabilities from which a thing on no card is no reflection or scrap: with a sure name, and without."""
NAMED, A_PAWN = 0.6, 0.35
"""The probability from which a name overrules a small size or a card's look; and from which a thing is a pawn."""
