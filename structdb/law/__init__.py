"""An act as data: its provisions, cross-references, definitions and dates, read from its text."""

VERSION = 1  # raise it when the same text gives other provisions, references, definitions or dates
