"""Runs escpipe on two Spark executors, on loopback. Use a Python that has pyspark.

The executors get an installed tree as an archive, as they would on a cluster. The object store is
SeaweedFS, whose `weed` must lie beside that Python.
"""

import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import pyspark
from object_store import ObjectStore
from pyspark.sql import SparkSession
from pyspark.sql.functions import col

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("ESCPIPE_BUILD", ROOT / "build"))
ARCHIVE = (ROOT / "examples/sample.warc").read_bytes()
PIPELINE = "html-decode | url-decode"
PACKAGES = "lib/python3/dist-packages"

# Once, feeds the real command half of its input through a pipe and kills it while it waits.
DIES_ONCE = """#!/bin/bash
file=${{*: -1}}
if mkdir "{folder}/died"; then
  pipe="{folder}/died/${{file##*/}}"
  mkfifo "$pipe"
  "{command}" "${{@:1:$#-1}}" "$pipe" &
  exec 3>"$pipe"
  head -c 3000000 "$file" >&3
  kill -KILL $!
  wait $!
  exit
fi
exec "{command}" "$@"
"""

# Once, passes on enough output for parts of it to be uploaded, then kills the task or itself.
DIES_HALF_WAY = """#!/bin/bash
if mkdir "{folder}/died"; then
  "{command}" "$@" | head -c 30000000
  kill -KILL {victim}
  exit
fi
exec "{command}" "$@"
"""


def setUpModule():
    global prefix, command, escpipe
    prefix = Path(tempfile.mkdtemp()) / "escpipe"
    unittest.addModuleCleanup(shutil.rmtree, prefix.parent)
    subprocess.run(
        ["cmake", "--install", BUILD, "--prefix", prefix], check=True, capture_output=True
    )
    command = str(prefix / "bin" / "escpipe")
    os.environ.update(
        SPARK_HOME=pyspark.__path__[0],
        SPARK_SCALA_VERSION="2.13",
        SPARK_LOCAL_IP="127.0.0.1",
        PYSPARK_PYTHON=sys.executable,
        AWS_EC2_METADATA_DISABLED="true",
    )
    sys.path.append(str(prefix / PACKAGES))
    import escpipe.spark


def by_command(data, *options):
    return subprocess.check_output([command, PIPELINE, *options], input=data)


def files_under(folder):
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def unpacked(files):
    return {name: gzip.decompress(data) for name, data in files.items()}


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=prefix.parent))
        self.out = self.folder / "out"

    def write(self, name, data):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(data)
        return self.folder / name


class Cluster(InFolder):
    @classmethod
    def setUpClass(cls):
        archive = shutil.make_archive(prefix, "gztar", prefix)
        settings = {
            "spark.master": "local-cluster[2,1,1024]",
            "spark.archives": f"{archive}#tree",
            "spark.executorEnv.PYTHONPATH": f"tree/{PACKAGES}",
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.task.maxFailures": "2",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "OFF",
        }
        cls.spark = SparkSession.builder.config(map=settings).getOrCreate()
        cls.addClassCleanup(cls.spark.stop)
        cls.store = ObjectStore(prefix.parent / "store")
        cls.addClassCleanup(cls.store.stop)

    def script(self, template, **words):
        text = template.format(folder=self.folder, command=command, **words)
        path = self.write("script", text.encode())
        path.chmod(0o755)
        return str(path)

    def extract(self, bucket, files, *options, **settings):
        return escpipe.spark.extract_files(
            self.spark,
            files,
            f"s3://{bucket}/out",
            options,
            root=f"s3://{bucket}/in",
            filesystem=self.store.filesystem,
            **settings,
        )

    def column(self, values, pipeline=PIPELINE, binary=False):
        frame = self.spark.createDataFrame(
            [(v,) for v in values], "v binary" if binary else "v string"
        )
        filtered = escpipe.spark.filter_column(pipeline, col("v"), binary=binary)
        return [row[0] for row in frame.select(filtered).collect()]

    def files(self, files, *options, pipeline=PIPELINE, command="tree/bin/escpipe"):
        return escpipe.spark.filter_files(
            self.spark, pipeline, files, self.out, options, command=command
        )

    def test_there_are_two_executors(self):
        def executor(_):
            pyspark.BarrierTaskContext.get().barrier()
            yield os.getcwd()

        tasks = self.spark.sparkContext.parallelize([0, 1], 2).barrier()
        self.assertEqual(len(set(tasks.mapPartitions(executor).collect())), 2)

    def test_strings_equal_the_command_s(self):
        values = ["a%0Ab&NewLine;c", "%00", "", None, "%FF", "日本&eacute;", "x\ny"] * 500
        lines = "".join(json.dumps({"v": value}) + "\n" for value in values).encode()
        expected = [json.loads(line)["v"] for line in by_command(lines, "-F", "jsonl").splitlines()]
        self.assertEqual(expected[0], "a\nb\nc")
        self.assertEqual(self.column(values), expected)
        self.assertEqual(self.column([None, None]), [None, None])

    def test_binary_equals_the_command_s(self):
        value = b"\xff%FE%0A\0&lt;"
        self.assertEqual(self.column([value, None], binary=True), [by_command(value), None])

    def test_a_bad_value_fails_the_query(self):
        with self.assertRaisesRegex(Exception, "DataError.*byte 2"):
            self.column(["ab%zz"], "url-decode:strict")

    def test_files_equal_the_command_s(self):
        records = b'{"url":"a%0Ab","other":"%41"}\nbroken\n'
        plain = self.write("a b.jsonl", records)
        packed = self.write("-c.jsonl.gz", gzip.compress(records * 1000))
        options = "-F", "jsonl", "-f", ".url", "--on-error", "keep", "-j2"
        warnings = self.files([plain, packed], *options)
        expected = by_command(records, *options)
        self.assertEqual((self.out / plain.name).read_bytes(), expected)
        self.assertEqual(gzip.decompress((self.out / packed.name).read_bytes()), expected * 1000)
        self.assertIn("kept", warnings[str(packed)])

    def test_a_task_that_dies_once_leaves_one_whole_output(self):
        data = b"caf%C3%A9&amp;\n" * 400_000
        self.files([self.write(name, data) for name in "ab"], command=self.script(DIES_ONCE))
        self.assertTrue((self.folder / "died").exists())
        outputs = {path.name: path.read_bytes() for path in self.out.iterdir()}
        self.assertEqual(sorted(outputs), ["a", "b"])
        self.assertTrue(outputs["a"] == outputs["b"] == by_command(data))

    def test_a_bad_file_fails_the_job_and_is_named(self):
        files = [self.write("good", b"%41"), self.write("cut.gz", gzip.compress(b"%41" * 99)[:-9])]
        with self.assertRaisesRegex(Exception, r"escpipe failed on \S*cut\.gz"):
            self.files(files)
        self.assertFalse((self.out / "cut.gz").exists())

    def test_archives_of_one_name_keep_their_folders(self):
        names = {"a/x.warc.gz": ARCHIVE, "b/x.warc.gz": ARCHIVE * 2, "b/x y%.WET.GZ": ARCHIVE * 3}
        archives = {f"in/{name}": gzip.compress(data) for name, data in names.items()}
        for name, data in archives.items():
            self.write(name, data)
        run = [command, "extract", "--root=in", "-Oexpected", *names]
        subprocess.run(run, cwd=self.folder, check=True)
        expected = unpacked(files_under(self.folder / "expected"))
        self.assertEqual([text.count(b"\n") for text in expected.values()], [2, 6, 4])

        escpipe.spark.extract_files(self.spark, names, self.out, root=self.folder / "in")
        self.assertEqual(unpacked(files_under(self.out)), expected)
        bucket = self.store.new_bucket(archives)
        self.extract(bucket, ["a/x.warc.gz", f"s3://{bucket}/in/b/x.warc.gz", "b/x y%.WET.GZ"])
        self.assertEqual(unpacked(self.store.objects(f"{bucket}/out")), expected)

    def test_saved_pages_are_selected_and_get_their_urls(self):
        pages = {"a/x #1.html": b"<p>long", "y.html": b"<p>a", "z.html": b"<html lang=de>long"}
        for name, data in pages.items():
            self.write(f"in/{name}", data)
        options = "-furl", "--min-text", "2", "--base-url", "http://a.example/m/"
        options += "--lang", "ja,none", "--status=any"
        line = b'{"url":"http://a.example/m/a/x%20%231.html"}\n'
        expected = {"a/x #1.jsonl": line, "y.jsonl": b"", "z.jsonl": b""}
        escpipe.spark.extract_files(self.spark, pages, self.out, options, root=self.folder / "in")
        self.assertEqual(files_under(self.out), expected)
        bucket = self.store.new_bucket({f"in/{name}": data for name, data in pages.items()})
        self.extract(bucket, list(pages), *options)
        self.assertEqual(self.store.objects(f"{bucket}/out"), expected)

    def test_between_a_folder_and_a_url_with_settings(self):
        bucket = self.store.new_bucket({"in/a b%.gz": gzip.compress(b"%41")})
        self.files([self.store.url(f"{bucket}/in/a b%.gz")])
        self.assertEqual(unpacked(files_under(self.out)), {"a b%.gz": b"A"})
        files, folder = [self.write("c", b"%42")], self.store.url(f"{bucket}/out")
        escpipe.spark.filter_files(self.spark, PIPELINE, files, folder)
        self.assertEqual(self.store.objects(f"{bucket}/out"), {"c": b"B"})

    def test_objects_that_exist_are_skipped(self):
        objects = {"in/a.warc": ARCHIVE, "in/b.warc": ARCHIVE, "out/a.jsonl.gz": b"kept"}
        bucket = self.store.new_bucket(objects)
        self.extract(bucket, ["a.warc", "b.warc"], "--skip-existing", "--compress=gzip")
        outputs = self.store.objects(f"{bucket}/out")
        self.assertEqual(outputs["a.jsonl.gz"], b"kept")
        self.assertEqual(gzip.decompress(outputs["b.jsonl.gz"]).count(b"\n"), 2)

    def test_a_task_killed_half_way_leaves_no_object(self):
        count = 120_000
        expected = subprocess.check_output([command, "extract"], input=ARCHIVE) * count
        self.assertGreater(len(expected), 40_000_000)
        for victim in "$PPID", "$$":
            bucket = self.store.new_bucket({"in/a.warc": ARCHIVE * count})
            # Were a part of the object there, the retry would skip it.
            script = self.script(DIES_HALF_WAY, victim=victim)
            self.extract(bucket, ["a.warc"], "--skip-existing", command=script)
            (self.folder / "died").rmdir()
            self.assertTrue(self.store.objects(f"{bucket}/out") == {"a.jsonl": expected}, victim)

    def test_a_bad_object_gives_no_output(self):
        bucket = self.store.new_bucket({"in/a.warc.gz": gzip.compress(ARCHIVE * 999)[:-9]})
        with self.assertRaisesRegex(Exception, rf"escpipe failed on s3://{bucket}/in/a\.warc"):
            self.extract(bucket, ["a.warc.gz"])
        self.assertEqual(self.store.objects(f"{bucket}/out"), {})
        with self.assertRaises(Exception) as caught:
            self.files([self.store.url(f"{bucket}/in/a.warc.gz")])
        self.assertNotIn(self.store.SECRET, str(caught.exception))
        self.assertEqual(files_under(self.out), {})

    def test_a_cut_off_object_is_left_for_the_next_run(self):
        bucket = self.store.new_bucket({"in/a.warc": ARCHIVE + ARCHIVE[:30]})
        with self.assertRaisesRegex(Exception, r"a\.warc is truncated"):
            self.extract(bucket, ["a.warc"], "--on-error=skip", "--skip-existing")
        self.assertEqual(self.store.objects(f"{bucket}/out"), {})
        self.extract(bucket, ["a.warc"], "--on-error=skip")
        self.assertEqual(self.store.objects(f"{bucket}/out")["a.jsonl"].count(b"\n"), 2)

    def test_mistakes_are_refused_before_any_task(self):
        for files in ["a/x", "b/x"], ["s3://b/x", "s3://b/y/x"], [self.out / "x"]:
            self.assertRaises(escpipe.UsageError, self.files, files)
        for files in ["../x"], ["s3://b/inside/x"], ["/b/in/x"], ["x.warc", "x.arc"]:
            self.assertRaises(escpipe.UsageError, self.extract, "b", files)
        self.assertRaises(escpipe.UsageError, self.files, ["x"], pipeline="uri")
        self.assertRaises(escpipe.UsageError, escpipe.spark.filter_column, "uri", "v")


class Script(InFolder):
    def test_spark_submit(self):
        dump = self.write("log.tsv", b"%41\t%42\n")
        listing = self.write("list", f"{dump}\r\n\r\n".encode("utf-8-sig"))
        submit = [Path(pyspark.__path__[0], "bin", "spark-submit"), "--master", "local[1]"]
        submit += [
            "--conf",
            "spark.ui.enabled=false",
            prefix / PACKAGES / "escpipe/spark/__main__.py",
        ]
        job = [PIPELINE, f"@{listing}", "-O", self.out, "--command", command, "--", "-Ftsv", "-f2"]
        environment = os.environ | {"PYTHONPATH": str(prefix / PACKAGES)}
        result = subprocess.run(submit + job, env=environment, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertEqual((self.out / "log.tsv").read_bytes(), b"%41\tB\n")


if __name__ == "__main__":
    unittest.main(warnings="ignore")  # PySpark leaves its sockets to the collector.
