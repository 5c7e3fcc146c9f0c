"""The objects that Python users hold."""
