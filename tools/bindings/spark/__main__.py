"""Filters dump files on Spark, one task a file. What follows `--` is given to the command."""

import argparse
import sys

from escpipe import UsageError
from escpipe.spark import filter_files
from py4j.protocol import Py4JJavaError
from pyspark.sql import SparkSession


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "escpipe.spark",
        description=__doc__,
        fromfile_prefix_chars="@",
        epilog="@LIST stands for the lines of the file LIST.",
    )
    parser.add_argument("pipeline")
    parser.add_argument("files", nargs="+", metavar="file")
    parser.add_argument("-O", "--output-dir", required=True, metavar="DIR")
    parser.add_argument("--command", default="escpipe", help="its path on the executors")
    split = arguments.index("--") if "--" in arguments else len(arguments)
    job = parser.parse_intermixed_args(arguments[:split])
    options = arguments[split + 1 :]

    with SparkSession.builder.appName("escpipe").getOrCreate() as spark:
        try:
            # A list may have a byte order mark and blank lines.
            files = [path.removeprefix("\ufeff") for path in job.files if path.strip()]
            warnings = filter_files(
                spark, job.pipeline, files, job.output_dir, options, command=job.command
            )
        except UsageError as mistake:
            parser.error(str(mistake))
        except Py4JJavaError as failure:
            # The cause comes just before the Java stack.
            sys.exit(failure.java_exception.getMessage().split("\n\tat ")[0].strip())
    for text in warnings.values():
        print(text, file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1:])
