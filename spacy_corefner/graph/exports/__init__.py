"""A graph as files for other programs, one module a format. Each writes its rows as a stream."""
