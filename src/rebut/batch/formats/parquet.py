"""Parquet files."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from rebut.batch.formats.records import Record, from_object
from rebut.documents.extras import require
from rebut.documents.files import opened
from rebut.errors import InputError

MAX_GROUP_BYTES = 2_000_000_000


def read_parquet(path: Path) -> Iterator[Record]:
    require("pyarrow", extra="docs", purpose=f"reading {path}")
    import pyarrow
    import pyarrow.parquet

    with opened(path) as file:
        try:
            table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20)
            sizes = (table.metadata.row_group(at).total_byte_size for at in range(table.num_row_groups))
            if max(sizes, default=0) > MAX_GROUP_BYTES:
                limit = MAX_GROUP_BYTES // 1_000_000
                raise InputError(f"{path}: a row group unpacks to more than the limit of {limit} MB")
            rows = (row for batch in table.iter_batches(16, use_threads=False) for row in batch.to_pylist())
            yield from (from_object(f"row {number}", row) for number, row in enumerate(rows, 1))
        except pyarrow.ArrowException as error:
            raise InputError(f"{path}: damaged, or not a Parquet file: {error}") from None
