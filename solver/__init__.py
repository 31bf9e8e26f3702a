"""The mathematics of Jamaica."""
