"""Plain records for a corpus and a fit, and the contracts that plugins fill."""
