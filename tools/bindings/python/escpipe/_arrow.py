from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

from ._native import Filters

#: A pyarrow Array or ChunkedArray.
Column = TypeVar("Column")


class _Exported(NamedTuple):
    """https://arrow.apache.org/docs/format/CDataInterface/PyCapsuleInterface.html"""

    schema: object
    array: object

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self.schema, self.array


def filter_column(filters: Filters, column: Column) -> Column:
    import pyarrow  # Here, so that the rest of the package works without it.

    def filter_array(array: Any, first_row: int) -> Any:
        schema, exported = array.__arrow_c_array__()
        result = filters.arrow(schema, exported, first_row)
        return array if result is None else pyarrow.array(_Exported(schema, result))

    result: Column
    if isinstance(column, pyarrow.Array):
        result = filter_array(column, 0)
    elif isinstance(column, pyarrow.ChunkedArray):
        chunks = column.chunks or [pyarrow.array([], column.type)]
        first_rows = accumulate(map(len, chunks), initial=0)
        result = pyarrow.chunked_array(list(map(filter_array, chunks, first_rows)))
    else:
        raise TypeError(f"expected a pyarrow Array or ChunkedArray, not {type(column).__name__}")
    return result
