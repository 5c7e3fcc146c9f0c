"""A large corpus: its recipe is learned from a sample, and then followed for one batch at a time."""
