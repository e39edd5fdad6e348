"""The viewer, and the self-contained highlighted page. Both call the public API and print."""
