"""Parquet files."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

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
            schema = pyarrow.schema(each.with_type(_readable(each.type)) for each in table.schema_arrow)
            batches = (batch.cast(schema, safe=False) for batch in table.iter_batches(16, use_threads=False))
            rows = (row for batch in batches for row in batch.to_pylist(maps_as_pydicts="strict"))
            yield from (from_object(f"row {number}", row) for number, row in enumerate(rows, 1))
        except (pyarrow.ArrowException, KeyError, OverflowError) as error:
            raise InputError(f"{path}: damaged, or not a Parquet file: {error}") from None


def _readable(kind: Any) -> Any:
    """The same type in microseconds where it has nanoseconds, which Python's times cannot hold."""
    import pyarrow
    from pyarrow import types

    if getattr(kind, "unit", None) == "ns":
        if types.is_timestamp(kind):
            return pyarrow.timestamp("us", kind.tz)
        return pyarrow.duration("us") if types.is_duration(kind) else pyarrow.time64("us")
    if types.is_struct(kind):
        return pyarrow.struct([each.with_type(_readable(each.type)) for each in kind])
    if types.is_map(kind):
        return pyarrow.map_(_readable(kind.key_type), _readable(kind.item_type))
    if types.is_list(kind) or types.is_large_list(kind):
        return pyarrow.large_list(_readable(kind.value_type))
    return kind
