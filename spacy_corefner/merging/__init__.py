"""Which names are one concept."""
