"""Documents in other systems' formats. A module that defines a `Format` with a name adds it."""
