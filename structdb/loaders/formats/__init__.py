"""Every module here is imported, and registers how it knows and reads one family of formats."""
