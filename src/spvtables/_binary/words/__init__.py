"""Bytes, words, and the numbers and strings that words hold."""
