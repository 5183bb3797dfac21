"""The steps of `Builder.finish`."""
