"""A document as its reader gets it."""
