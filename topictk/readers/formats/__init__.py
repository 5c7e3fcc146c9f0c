"""The built-in readers. Each imports its library only when it reads."""
