import numpy as np
import pytest

from verifier.imaging.geometry import Box
from verifier.observe.observation import Observation


@pytest.fixture(scope="session")
def seeing(referee):
    """An observation made up from the lexicon. `colour` is a name, or the probability of each."""
    average = np.array(referee.encoder.record.thresholds()["average_picture"])

    def seeing(things, colour="purple", shares=None):
        lexicon = referee.knowledge.lexicon
        probabilities = np.zeros(len(lexicon), np.float32)
        for thing, chance in things.items():
            probabilities[lexicon.position[thing]] = chance
        vector = 0.2 * referee.concepts.things[probabilities.argmax()] + average
        given = {colour: 1.0} if isinstance(colour, str) else colour
        colours = dict.fromkeys(referee.knowledge.colours, 0.0) | given
        vector = (vector / np.linalg.norm(vector)).astype(np.float32)
        return Observation(vector, probabilities, colours, shares or given, Box(0, 0, 10, 10), ())

    return seeing
