"""From pictures to verdicts."""
