"""The watcher's thresholds. Unless a line says otherwise, each was set on the real footage and on simulated games."""

# Motion. Lengths are in pixels of the coarse picture.
COARSE_AREA = 480 * 270
STEP = 0.06
"""Seconds between analysed frames: a card that shows for a third of a second is seen five times."""
LONGEST_GAP = 2.0
"""Seconds between frames, beyond which nothing is known to have been still."""
LEAST_CONTRAST, NOISE_TIMES, EDGE_SLACK = 9, 3, 0.3
"""A pixel differs beyond this many levels, plus this multiple of the noise, plus this fraction of local contrast."""
DISTINCT_FROM = 18
"""Levels by which some of a blob must differ from all the other picture's pixels around it."""
LEAST_AREA, PLAIN_AREA = 30, 260
"""The minimum area of a blob, and of one that is clearly a thing. On a dining table a die covers 40, a card 450-900."""
LEAST_CONTACT = 8
"""A blob is an arm if more of its pixels than this lie on the picture's edge. Fewer are a corner, not a wrist."""
ARM_GAP, SWAY = 2, 10
"""Half the widest gap that joins a blob to an arm, and the distance within which a small blob counts as part of one."""
WAKE, WAKE_AREA = 30, 120
"""The distance around a blob that is searched for a hand's recent motion, and the area of motion that shows a hand."""
GLIMPSE, SMALL_REST, LETTING_GO = 0.11, 0.25, 0.8
"""Seconds of stillness before a blob is looked at: a large one, a small one, and one that a hand may still lift."""
RESTED_FROM = 0.94
"""The fraction of a blob that must be still. It is under 1 because compression makes a few pixels flicker for ever."""
SURVEY_EVERY, SURVEYED_AREA = 1.2, 90
"""The minimum seconds between surveys, and the area that must have come to rest to trigger one."""
SHAKING = 0.15
"""Seconds after a knock to the camera in which nothing is looked at."""
REFRESH = 2.0
"""Seconds between updates of the remembered table, where nothing has changed."""
REFOCUS = 2.0
"""The most seconds to wait for a blurred picture to become sharp. An autofocus hunts for about one."""

# Jobs
NEIGHBOURS = 6
"""The margin around a job's box. Jobs whose boxes overlap run in the order of their frames."""
MOST_WAITING = 48
"""The length of the job queue, where each job holds a frame. Further places are queued once there is room."""
BEHIND = 1.5
"""The players are warned once a look has waited this many seconds."""

# Background
MOST_LAYERS, KEPT_MAPS = 200, 24
STILL_COVERING = 0.25
"""A thing has gone if less than this fraction of the pixels that it changed still differ from what lay under it."""
SAME_PLACE = 0.5
"""The IoU above which a layer and a thing are matched."""
FINE_FROM = 17
"""A cached map of a much wider area may be reused if the thing spans more than this many of its cells."""
OUTDATED = 0.15
"""A cached map is not reused once this fraction of the place has changed since it was computed."""

# Change
CONTEXT, SMALLEST_VIEW = 1.8, 0.14
"""A view's side as a multiple of its region's, and its minimum as a fraction of the picture's span."""
EXPECTED_LENGTH = 2.2
"""In card widths, the length of the object for which a bare card's background is mapped ahead."""
VIEW_PATCHES = 400, 500
"""The number of patches for a close view, and for the whole picture."""
WORTH_A_LOOK = 0.15
"""In a survey, a cell gets a closer look if the probability of an arrival or a departure is above this."""
SURE, LEAST_CELLS, NECK = 0.7, 3, 0.3
"""A thing needs a probability above SURE on LEAST_CELLS cells. Cells above NECK link its parts."""
LEAST_PERSON_CELLS = 5
"""The minimum cells of a person. A smaller blob is a cable or a corner at the picture's edge, not a fingertip."""
SURE_HAND = 0.9
"""The probability above which a hand is accepted even though no arm connects it to the edge."""
AGREES_FROM = 0.65
"""The segmenter's mask is used if its IoU with the decision network's mask is above this."""
UNCOVERED_FROM, PUSHED_FROM = 0.8, 0.3
"""A thing was merely uncovered if over UNCOVERED_FROM of it lies where scenery left.

It may have been pushed if its box IoU with its old place, or its mean departure probability, is over PUSHED_FROM.
"""
SURELY_NEW = 0.6
"""The mean NEW probability from which a thing is new, even if it looks like what lay there."""
ON_A_CARD, WORN_FROM = 0.12, 0.4
"""The fraction of the cells around a thing that a person must fill: for a card to be held, and a thing to be worn."""
WITH_A_CARD, PRINT_LENGTH = 0.15, 0.75
"""A thing is a new card's print if its NEW_CARD probability is above this, and it is under this many card widths."""
COVERED_FROM = 0.08
"""A card is left unread if an object hides at least this fraction of it."""
LEAST_CARD_CELLS = 20
"""A card under an object must show more cells than this. Fewer are the rim of a flat object."""
SLIPPED_BELOW = 0.3
"""A thing may only have slipped if less than this fraction of its pixels differ from the background."""
UNCHANGED_FROM = 0.92
"""The cosine of mean patch features above which a region is unchanged, when either picture shows it as mostly bare."""
NO_OUTLINE = 0.7
"""The factor on a thing's probability when the segmenter finds no matching mask."""
GRIPPED_FROM = 0.6
"""A thing with no person beside it is still held if more than this fraction of its cells are classed as held."""
WENT_FROM, HIDDEN_FROM = 0.5, 0.15
"""Fractions of a thing's cells: gone, for it to have moved; and under a person or motion, for it to count as hidden."""

# Tracks
REST = 0.28
"""Seconds of stillness that confirm an object: longer than a hand's pause as it turns back."""
LEAVING = 0.4
"""Seconds in which an object that has left its place may turn up beside it."""
NUDGE, SLIDE = 0.45, 1.6
"""How far an object may move, in its own lengths, and stay the same find: normally, and when sliding off its card."""
SAME_OUTLINE = 0.85
"""Above this IoU a thing matches a track whatever its appearance, which a loss of colour or focus can change."""
ONE_GESTURE = 1.2
"""Seconds within which two things that touch are parts of one, unless each has a card."""
SWAPPED_FROM = 0.2
"""The IoU from which another object has taken the place of one that left."""
ON_CARD = 0.3
"""The widest gap between an object and its card, in card widths."""
FOUND_AGAIN = 0.3
"""After an interruption, an object is recovered if its IoU with its former box is above this."""
UNCOVERS_WITHIN = 5.0
"""A card that shows within this many seconds of an object leaving its place is that object's card."""
PAWN_LENGTH, CARD_WIDTH = 0.7, 1 / 19
"""A pawn's maximum length in card widths, and a card's width as a fraction of the picture's span until one is read.

The default width is that under a camera over a dining table.
"""
LIKELY_NEW, PLAINLY_NEW = 0.6, 0.8
"""The probability that a thing on no card needs in order not to be doubted: with a confident name, and without."""
NAMED, A_PAWN = 0.6, 0.35
"""The probability above which a name overrules a small size or a card-like look, and above which a thing is a pawn."""
