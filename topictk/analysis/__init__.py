"""Describing fits: their words, examples, matches, groups and trends."""
