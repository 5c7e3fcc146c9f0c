"""Kernels, sparse products, metrics and threads. Nothing here knows about documents."""
