"""What every service needs: refusals, stored pictures, the lexicon and the detector."""
