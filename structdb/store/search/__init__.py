"""Words and phrases in context."""
