"""The watcher, in three stages: motion says where to look, change what is there, and tracks what happened."""
