"""The charts. Each is one Altair definition, which the page, the exports and notebooks all draw."""
