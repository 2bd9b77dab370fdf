"""The watcher's thresholds. Unless a line says otherwise, each was set on the real clips of `benchmarks.watcher`."""

# Motion. Lengths are in pixels of the coarse picture.
COARSE_AREA = 480 * 270
STEP = 0.06
"""Seconds between analysed frames: a card that shows for a third of a second is seen five times."""
LONGEST_GAP = 2.0
"""Seconds between frames, beyond which nothing is known to have been still."""
LEAST_CONTRAST, NOISE_TIMES, EDGE_SLACK = 9, 3, 0.3
"""A pixel differs by more than this many levels, plus the noise, plus a share of the contrast around it."""
LEAST_AREA, PLAIN_AREA = 30, 260
"""On a dining table a die covers 40, and a card 450 to 900."""
LEAST_CONTACT = 8
"""Of a blob with the picture's edge: less is a corner, and no wrist."""
GLIMPSE, LONG_REST, PART_REST = 0.11, 0.45, 0.6
"""Seconds of stillness before a blob is looked at: a plain one, a doubtful one, and the still part of one."""
PERSON_REST, PERSON_SHARE, SWAY = 0.8, 0.6, 10
"""Seconds for a blob of which this share has a person's colours, within this distance of their last place."""
MOST_JOINED = 0.5
"""Of the rim of a still part. With more foreground around it, it is the plain inside of something that moves."""
SHAKING = 0.15
"""Seconds after a knock to the camera in which nothing is looked at."""
REFRESH = 2.0
"""Seconds between updates of the remembered table, where nothing has changed."""
REFOCUS = 2.0
"""Seconds for which a picture that has gone soft is waited for. An autofocus hunts for about one."""

# Change
CONTEXT, SMALLEST_VIEW = 1.8, 0.14
"""A view's side, in sides of its region, and at least in the picture's span."""
VIEW_PATCHES = 400, 800
"""For the smallest view, and for the whole picture."""
OTHER_FROM = 0.3
"""Cosine distance of patch features. Dim light gives up to 0.11, a grey picture 0.28, and an object over 0.5."""
NEW_SHARE = 0.85, 0.5
"""Of a mask's pixels, that have changed, for its thing to be new: where an object lay, and on the bare table."""
PLAINLY_BARE, PLAIN_CELLS = 0.9, 20
"""The probability of table or card, from which nothing lay there; and the cells that prove a new object there."""
NEW_OUTLINE = 0.06
"""The mean probability of an outline that an edge gains, when a thing is laid on another."""
INLAID = 0.6
"""Of the cells around a mask, that are a new object too, for it to be a part."""
GOES_ON = 0.12
"""Of the cells around a mask, that show more of its thing and are not new, for it to be part of a mat."""
NECK = 0.15
"""The probability of an object, from which new cells link two parts. A thin neck fills little of a cell."""
VACATED = 0.2
"""Of an earlier object's place, that must show no object, for it to have moved."""
HIDDEN_FROM = 0.15
"""Of an earlier thing, that a person covers, for its fate to be left open."""
WORN = 0.15
"""The probability of clothes, from which a thing that the picture's edge cuts is someone's."""
GRIP = 0.14
"""Of an object's outline, that a hand touches, for it to be held."""
LETTING_GO, SECOND_LOOK = 1.0, 0.3
"""Seconds for which what lies by a hand must be still, as some of it may be hidden; and between looks at it."""

# Tracks
REST = 0.28
"""Seconds of stillness that confirm an object: longer than a hand's pause as it turns back."""
LEAVING = 0.4
"""Seconds in which an object that has left its place may turn up beside it."""
NUDGE, SLIDE = 0.45, 1.6
"""In the object's lengths: how far it may move and stay the same find; and if that uncovers its card."""
SAME_OUTLINE = 0.85
"""The IoU from which a thing is the one that lay there whatever its look, which a loss of colour or focus changes."""
BIT = 0.08
"""Of an object's area. What is smaller and touches it is its plug or its tip."""
ON_CARD = 0.3
"""In card widths, between an object and its card."""
FOUND_AGAIN = 0.3
"""The IoU with its former box, from which an object is the one that lay there before an interruption."""
UNCOVERS_WITHIN = 5.0
"""Seconds after an object has left a place, in which a card that shows there is its own."""
PAWN_LENGTH, CARD_WIDTH = 0.5, 1 / 19
"""In card widths; and a card in the picture's span until one is read, as under a camera over a dining table."""
NAMED, WELL_NAMED = 0.35, 0.6
"""The likeliest name's probability, from which it overrules a small size, and a card's look."""
