"""Each module knows one family of formats by its content. `registry.LOADERS` lists them.

A module imports its parser on use, as all are asked about every file.
"""
