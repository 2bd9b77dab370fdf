"""The game: cards, rules and the final count. No pictures, input, output or clock."""
