"""An act as data: its provisions, cross-references, definitions and dates, read from its text."""
