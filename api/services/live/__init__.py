"""The running app: its games, its camera, its phones and the model that judges for them."""
