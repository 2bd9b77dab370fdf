"""The running app, which builds the other services and hands each its collaborators."""
