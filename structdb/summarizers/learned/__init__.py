"""The summariser behind `learned` and `pretrained`. docs/learned.md describes it."""
