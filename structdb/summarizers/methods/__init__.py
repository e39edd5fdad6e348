"""The built-in methods. Every module here is imported, and registers its own."""
