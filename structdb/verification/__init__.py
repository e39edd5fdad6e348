"""Checking a summary against its source: `facts` reads numbers, `support` finds where they are from."""
