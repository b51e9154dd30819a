"""The Record and label workspace."""
