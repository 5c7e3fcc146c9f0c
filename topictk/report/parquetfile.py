"""Tables as Parquet, which is smaller than CSV and quicker for a program to read."""

from pathlib import Path

import numpy as np

from topictk.core.errors import InputError
from topictk.core.files import replacing
from topictk.core.mapped import release
from topictk.numerics.threads import blocks
from topictk.report.csvfile import Columns

_GROUP_ROWS = 1 << 17
_WHOLE_NUMBERS = ("topic", "passage")


def write_parquet(path: Path, columns: Columns) -> None:
    """For a table of documents or of passages, in which all but the shares and the whole numbers is text."""
    try:
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter
    except ImportError:
        raise InputError(
            "This run's tables are Parquet, which needs: pip install 'topictk[parquet]'"
        ) from None

    schema = pa.schema(
        (name, pa.float32() if np.ma.isMA(cells) else pa.int32() if name in _WHOLE_NUMBERS else pa.string())
        for name, cells in columns.items()
    )
    texts = [field.name for field in schema if field.type != pa.float32() and field.name != "id"]
    with (
        replacing(path) as partial,
        ParquetWriter(partial, schema, compression="zstd", use_dictionary=texts) as file,
    ):
        for start, stop in blocks(len(columns["id"]), _GROUP_ROWS):
            block = [cells[start:stop] for cells in columns.values()]
            file.write_batch(pa.record_batch(list(map(pa.array, block, schema.types)), schema))
            release(*(cells for cells in block[-1:] if np.ma.isMA(cells)))
