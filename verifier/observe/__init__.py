"""What an object is, seen once, whatever card it is then held against."""
