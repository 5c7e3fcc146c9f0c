"""From a config to stored fits and a chosen k."""
