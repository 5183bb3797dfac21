"""The optimiser: one file for each pass, and `driver.py`, which runs them."""
