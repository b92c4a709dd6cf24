import escpipe
from pyspark.sql import Column
from pyspark.sql.functions import pandas_udf
from pyspark.sql.types import BinaryType, StringType


def filter_column(pipeline: str, column: Column | str, *, binary: bool = False) -> Column:
    """The values of a string column, or of a binary one, each filtered on its own. Nulls stay."""
    import pandas  # Here, so that the job over files runs without it.

    # Built on the driver, so that a mistake is raised here and not in a task.
    filters = escpipe.Pipeline(pipeline)

    def escpipe_filter(values: pandas.Series) -> pandas.Series:
        present = values.dropna()
        results = pandas.Series(filters.batch(present.tolist()), present.index, dtype=object)
        return results.reindex(values.index)

    return pandas_udf(escpipe_filter, BinaryType() if binary else StringType())(column)
