"""Events, rules and the final count."""
