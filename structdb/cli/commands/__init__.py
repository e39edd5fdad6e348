"""Every module here is imported, and adds its commands. Heavy imports belong inside functions."""
