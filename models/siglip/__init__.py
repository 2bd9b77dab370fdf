"""SigLIP's two encoders."""
