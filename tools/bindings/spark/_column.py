import escpipe
from pyspark.sql import Column, functions
from pyspark.sql.types import BinaryType, StringType


def filter_column(pipeline: str, column: Column | str, *, binary: bool = False) -> Column:
    """The values of a string column, or of a binary one, each filtered on its own. Nulls stay."""
    import pyarrow  # Here, so that a job over mounted files runs without it.

    # Built on the driver, so that a mistake is raised here and not in a task.
    filters = escpipe.Pipeline(pipeline)

    def escpipe_filter(values: pyarrow.Array) -> pyarrow.Array:
        return filters.arrow(values)

    return functions.arrow_udf(escpipe_filter, BinaryType() if binary else StringType())(column)
