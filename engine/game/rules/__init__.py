"""What each action may do, one chapter of the rulebook a module."""
