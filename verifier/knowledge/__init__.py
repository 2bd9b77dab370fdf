"""What is known of things before looking: names, colours, properties."""
