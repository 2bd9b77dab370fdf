"""What the commands and routes do."""
