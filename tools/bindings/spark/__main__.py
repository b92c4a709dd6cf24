"""Filters or extracts files on Spark, a task each. What follows `--` is given to the command."""

import argparse
import sys

from escpipe import UsageError
from escpipe.spark import extract_files, filter_files
from py4j.protocol import Py4JJavaError
from pyspark.sql import SparkSession


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "escpipe.spark",
        description=__doc__,
        fromfile_prefix_chars="@",
        epilog="@LIST stands for the lines of the file LIST.",
    )
    parser.add_argument("pipeline", help="or the word extract")
    parser.add_argument("files", nargs="+", metavar="file")
    parser.add_argument("-O", "--output-dir", required=True, metavar="DIR")
    parser.add_argument("--root", metavar="DIR", help="files are under it, and keep their folders")
    parser.add_argument("--command", help="its path on the executors")
    split = arguments.index("--") if "--" in arguments else len(arguments)
    job = parser.parse_intermixed_args(arguments[:split])
    options = arguments[split + 1 :]

    with SparkSession.builder.appName("escpipe").getOrCreate() as spark:
        try:
            # A list may have a byte order mark and blank lines.
            files = [path.removeprefix("\ufeff") for path in job.files if path.strip()]
            work = files, job.output_dir, options
            if job.pipeline == "extract":
                warnings = extract_files(spark, *work, command=job.command, root=job.root)
            else:
                warnings = filter_files(
                    spark, job.pipeline, *work, command=job.command, root=job.root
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
