"""What a chosen unit needs around it so as not to mislead: its list, its exceptions, and marks."""
