"""Schema, writing, reading and migrating: the only place that knows which engine runs."""
