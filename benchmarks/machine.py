"""The hardware and the versions that figures belong to."""

import platform
import re
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import psutil

from topictk.numerics.threads import usable_cores

_PACKAGES = (
    "topictk",
    "numpy",
    "scipy",
    "numba",
    "mkl",
    "scikit-learn",
    "tomotopy",
    "topica",
    "gensim",
    "fastcluster",
)


def describe_machine() -> str:
    versions = [f"Python {platform.python_version()}"]
    for package in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions.append(f"{package} {metadata.version(package)}")
    memory = psutil.virtual_memory().total / 2**30
    hardware = f"{_processor()}, {usable_cores()} cores, {memory:.0f} GiB, {platform.system()}"
    return f"Hardware: {hardware}. {', '.join(versions)}."


def _processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    model = re.search(r"model name\s*: (.*)", text)
    vectors = [name.upper() for name in ("avx512f", "avx2") if name in text.split()]
    return f"{model[1] if model else platform.processor()} ({', '.join([platform.machine(), *vectors[:1]])})"
