"""The built-in measures. A file added here is found by itself."""
