"""escpipe on Spark: a filter for a DataFrame's column, and a job over dump files."""

from ._column import filter_column
from ._files import filter_files

__all__ = ["filter_column", "filter_files"]
