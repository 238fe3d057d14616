"""What is done with clusters: finding them by name, looking them up and resolving pronouns."""
