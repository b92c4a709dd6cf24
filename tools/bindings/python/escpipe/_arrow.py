from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

from ._errors import OnError
from ._native import Filters

#: A pyarrow Array or ChunkedArray.
Column = TypeVar("Column")


class _Exported(NamedTuple):
    """https://arrow.apache.org/docs/format/CDataInterface/PyCapsuleInterface.html"""

    schema: object
    array: object

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self.schema, self.array


def filter_column(filters: Filters, column: Column, on_error: OnError) -> Column:
    import pyarrow  # Here, so that the rest of the package works without it.

    filters.batch((), on_error)  # Raises a mistake, whatever the column holds.

    def filter_values(array: Any, first_row: int, policy: OnError) -> Any:
        if pyarrow.types.is_null(array.type):
            return array
        schema, exported = array.__arrow_c_array__()
        result = filters.arrow(schema, exported, first_row, policy)
        return array if result is None else pyarrow.array(_Exported(schema, result))

    def filter_dictionary(array: Any, first_row: int) -> Any:
        from pyarrow.compute import and_

        # An entry that is rejected is a fault only where a row has it.
        entries = array.dictionary
        results = filter_values(entries, 0, "null" if on_error == "raise" else on_error)
        if results is entries:
            return array
        # Entries may have become equal or null, which pandas and Parquet do not allow.
        distinct = results.dictionary_encode()
        indices = distinct.indices.take(array.indices).cast(array.type.index_type)
        if on_error == "raise" and results.null_count > entries.null_count:
            was_present = entries.is_valid().take(array.indices).fill_null(False)
            row = and_(was_present, indices.is_null()).index(True).as_py()
            if row >= 0:
                filter_values(
                    entries.slice(array.indices[row].as_py(), 1), first_row + row, "raise"
                )
        return pyarrow.DictionaryArray.from_arrays(
            indices, distinct.dictionary, ordered=array.type.ordered
        )

    def filter_array(array: Any, first_row: int) -> Any:
        if pyarrow.types.is_dictionary(array.type):
            return filter_dictionary(array, first_row)
        return filter_values(array, first_row, on_error)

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
