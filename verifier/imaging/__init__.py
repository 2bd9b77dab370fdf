"""The one decoder, and geometry."""
