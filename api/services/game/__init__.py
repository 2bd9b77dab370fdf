"""Games as they are played: their writer, their camera, their phones and their verdicts."""
