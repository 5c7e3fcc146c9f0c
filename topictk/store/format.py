"""The store's two shapes: a JSON file with a checksum, and a bundle: a folder of that and arrays."""

import hashlib
import io
import json
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import zstandard

from topictk.core.errors import InputError
from topictk.core.files import partial_path, replacing
from topictk.core.mapped import pieces
from topictk.numerics.arrays import Array

FORMAT = 3
RECORD = "record.json"

_ARRAY_NAME = re.compile(r"[a-z][a-z0-9_.]*")
_CHECKED_START = re.compile(rb'{\s*"format": \d+,\s*"sha256": "')
# Each map holds a file open, so only large arrays are mapped.
_MAPPED_FROM = 1 << 23
_COMPRESSED = range(1 << 16, 1 << 26)
"""In bytes. A smaller array would gain little, and a larger one must stay on disk."""
_LEVELS = {"f": -1}
"""Floats gain little from more effort, and the fastest levels are also quicker to read."""
_MOST_IN_A_HEADER = 1 << 12


class DamagedError(InputError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(
            f"{path} is damaged: {cause}. Run the experiment again, which refits what is damaged."
        )


@contextmanager
def damage_errors(path: Path) -> Iterator[None]:
    """Whatever goes wrong in making sense of a stored file means that it is damaged."""
    try:
        yield
    except InputError:
        raise
    except (FileNotFoundError, NotADirectoryError):
        raise DamagedError(path, "it is missing") from None
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        EOFError,
        OverflowError,
        RecursionError,
        zstandard.ZstdError,
    ) as error:
        raise DamagedError(path, " ".join(str(error).split())[:200].rstrip(".")) from None


def require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def write_checked_json(path: Path, content: Any) -> None:
    with replacing(path) as partial:
        partial.write_text(_with_checksum(content), "ascii")


def looks_like_checked_json(path: Path) -> bool:
    """Whether topictk wrote this file, whatever has become of its content since."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(_CHECKED_START.match(file.read(100)))


def read_checked_json(path: Path) -> Any:
    with damage_errors(path):
        stored = json.loads(_plain_file(path).read_bytes())
        if stored["format"] > FORMAT:
            raise InputError(
                f"{path} has format {stored['format']}, newer than this topictk's {FORMAT}. Upgrade topictk."
            )
        require(_sha256(json.dumps(stored["content"])) == stored["sha256"], "its checksum is wrong")
        return stored["content"]


def write_bundle(folder: Path, fields: Any, arrays: Mapping[str, Array | None]) -> None:
    """The folder must not exist. It appears whole or not at all."""
    partial = partial_path(folder)
    partial.mkdir(parents=True)
    try:
        checksums = {}
        for name, array in arrays.items():
            if array is not None:
                checksums[name] = _write_array(partial / f"{name}.npy", np.asarray(array, order="C"))
        (partial / RECORD).write_text(_with_checksum({"fields": fields, "arrays": checksums}), "ascii")
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def read_bundle(folder: Path) -> tuple[Any, dict[str, Array]]:
    record = read_checked_json(folder / RECORD)
    with damage_errors(folder / RECORD):
        require(all(map(_ARRAY_NAME.fullmatch, record["arrays"])), "an array's name is not allowed")
        arrays = {name: _read_array(folder / f"{name}.npy", sha) for name, sha in record["arrays"].items()}
        return record["fields"], arrays


def expect(array: Array, name: str, dtypes: tuple[type, ...], shape: tuple[int, ...]) -> Array:
    require(array.dtype in dtypes and array.shape == shape, f"{name} has the wrong type or shape")
    return array


def expect_within(array: Array, name: str, least: float, below: float) -> None:
    for piece in pieces(array):
        require(least <= piece.min() <= piece.max() < below, f"{name} has a value out of range")


def _write_array(path: Path, array: Array) -> str:
    """Gives the file's checksum."""
    if array.nbytes in _COMPRESSED:
        np.save(plain := io.BytesIO(), array, allow_pickle=False)
        path = path.with_suffix(".npy.zst")
        path.write_bytes(zstandard.compress(plain.getbuffer(), _LEVELS.get(array.dtype.kind, 3)))
    elif array.nbytes < _COMPRESSED.stop:
        np.save(path, array, allow_pickle=False)
    else:  # What numpy.save writes, without ever holding all of a mapped array.
        with path.open("wb") as file:
            np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
            file.writelines(piece.data for piece in pieces(array))
    return file_sha256(path)


def _read_array(path: Path, checksum: str) -> Array:
    if (compressed := path.with_suffix(".npy.zst")).exists():
        path = compressed
    with damage_errors(path):
        require(file_sha256(_plain_file(path)) == checksum, "its checksum is wrong")
        # Mapping first checks the header against the file's size. Copy-on-write, since numba would
        # compile every kernel again for read-only arrays.
        mapped = _decompressed(path) if path == compressed else np.lib.format.open_memmap(path, mode="c")
        require(mapped.dtype.kind in "biuf" and mapped.dtype.isnative, "it doesn't hold plain numbers")
        copied = path == compressed or mapped.nbytes < _MAPPED_FROM
        return np.array(mapped, order="C", copy=True if copied else None)


def _decompressed(path: Path) -> Array:
    packed = path.read_bytes()
    require(
        0 < zstandard.frame_content_size(packed) < _COMPRESSED.stop + _MOST_IN_A_HEADER, "it is too large"
    )
    header = io.BytesIO(plain := zstandard.decompress(packed))
    np.lib.format.read_magic(header)
    shape, _, dtype = np.lib.format.read_array_header_1_0(header)
    return np.frombuffer(plain, dtype, offset=header.tell()).reshape(shape)


def _plain_file(path: Path) -> Path:
    path.lstat()
    require(path.is_file() and not path.is_symlink(), "it is not a plain file")
    return path


def _with_checksum(content: Any) -> str:
    text = json.dumps(content)
    return f'{{"format": {FORMAT}, "sha256": "{_sha256(text)}", "content": {text}}}\n'


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
