"""The watcher: motion says where to look, change detection says what is there, and tracks say what happened."""
