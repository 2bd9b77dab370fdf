from api.services.common.time_left import TimeLeft


def after(notes, language="en"):
    left = TimeLeft(iter(second for second, _, _ in notes).__next__)
    for _, step, fraction in notes:
        left.note(step, fraction)
    return left.text(1 - fraction, language)


def test_the_time_left_follows_the_pace_of_a_download_that_resumed():
    notes = [(0, "download", 0), (1, "download", 0.5), (11, "download", 0.52)]
    assert after(notes) == "about 4 minutes left"
    assert after([*notes, (21, "download", 0.9)], "fr") == "encore 5 secondes environ"


def test_a_fast_start_is_forgotten_when_the_connection_slows():
    notes = [(0, "download", 0.01), (5, "download", 0.5), (65, "download", 0.51), (125, "download", 0.525)]
    assert after(notes) == "about 32 minutes left"


def test_nothing_is_promised_before_a_step_has_a_pace():
    assert after([(0, "download", 0.1), (1, "download", 0.2)]) is None
    assert after([(0, "download", 0.1), (9, "download", 0.9), (20, "convert", 0.5)]) is None
