"""escpipe on Spark: a filter for a DataFrame's column, and jobs over dump files."""

from ._column import filter_column
from ._files import extract_files, filter_files

__all__ = ["extract_files", "filter_column", "filter_files"]
