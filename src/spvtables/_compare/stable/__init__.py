"""Names for ids that depend on content and position, so that two builds mostly agree on them."""
