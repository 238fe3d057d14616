"""Plain words from noisy text, without a parser or a model."""
