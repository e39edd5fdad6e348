"""What an act's brief quotes under each heading."""
