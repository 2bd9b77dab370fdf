"""What each action may do. Each module covers one chapter of the rulebook."""
