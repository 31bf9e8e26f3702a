"""The queries about points, times and seasons, and an admin's corrections to them."""
