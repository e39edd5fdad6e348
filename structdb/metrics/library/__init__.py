"""The built-in metrics. Every module here is imported, and registers its own."""
