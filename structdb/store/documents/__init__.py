"""Documents into and out of the tables."""
