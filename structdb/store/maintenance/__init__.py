"""Work on a whole store: checking, copying and upgrading it."""
