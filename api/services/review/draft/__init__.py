"""A review in the app: photos are dropped, read, put right by the table, and sent to the final count."""
