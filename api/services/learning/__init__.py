"""The referee's memory of one home's objects."""
