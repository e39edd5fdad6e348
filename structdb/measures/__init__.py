"""Measures of a summary other than ROUGE. They know nothing of the store."""
