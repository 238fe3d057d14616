"""The document record, as JSON and as a Doc."""
