"""Briefs: `choice` picks the units for each heading, `compose` quotes them, and `formats` prints them."""
