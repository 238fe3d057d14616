"""The frozen transformer that all the components share."""

from .layer import DEFAULT_ENCODER, build_frozen_encoder, is_frozen, keep_features, settings_of

__all__ = ["DEFAULT_ENCODER", "build_frozen_encoder", "is_frozen", "keep_features", "settings_of"]
