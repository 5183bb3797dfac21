"""Renders the pinned grammar into static Python. The runtime never imports this package."""
