"""Needs pyarrow, pandas and polars, and the package on PYTHONPATH."""

import contextlib
import random
import re
import tempfile
import unittest
from pathlib import Path

import escpipe
import pandas
import polars
import pyarrow as pa
import pyarrow.parquet as pq

STRINGS = pa.string(), pa.large_string(), pa.string_view()
BINARIES = pa.binary(), pa.large_binary(), pa.binary_view()
PIECES = ["%", "%4", "1", "%41", "%FF", "%00", "%E3%81%82", "é", "\n", "<", "0123456789ab"]


def random_rows(generator, count):
    texts = ("".join(generator.choices(PIECES, k=generator.randrange(4))) for _ in range(count))
    return [None if generator.random() < 0.2 else text for text in texts]


class Arrow(unittest.TestCase):
    def test_any_slice_of_any_type_equals_batch(self):
        generator = random.Random(1)
        for kind in STRINGS + BINARIES:
            whole = pa.array(random_rows(generator, 300), kind)
            for pipeline in ("url-decode", "url-encode", "html-text") * 30:
                column = whole.slice(generator.randrange(300), generator.randrange(100))
                result = escpipe.arrow(pipeline, column)
                result.validate(full=True)
                self.assertEqual((result.type, result.null_count), (kind, column.null_count))
                self.assertEqual(result.to_pylist(), escpipe.batch(pipeline, column.to_pylist()))

    def test_results_that_are_all_empty(self):
        for kind in STRINGS:
            result = escpipe.arrow("html-text", pa.array(["<p>", None], kind))
            result.validate(full=True)
            self.assertEqual(result.to_pylist(), ["", None])

    def test_what_lies_under_a_null_is_not_filtered(self):
        _, offsets, data = pa.array(["%zz", "%41"]).buffers()
        column = pa.Array.from_buffers(pa.string(), 2, [pa.py_buffer(b"\x02"), offsets, data])
        self.assertEqual(escpipe.arrow("url-decode:strict", column).to_pylist(), [None, "A"])

    def test_a_trigger_is_found_after_a_null_that_has_bytes(self):
        _, offsets, data = pa.array(["a", "long enough", "%41"]).buffers()
        column = pa.Array.from_buffers(pa.string(), 3, [pa.py_buffer(b"\x05"), offsets, data])
        self.assertEqual(escpipe.arrow("url-decode", column).to_pylist(), ["a", None, "A"])

    def test_chunks(self):
        result = escpipe.Pipeline("url-decode").arrow(pa.chunked_array([["%41"], [], [None, "b"]]))
        self.assertEqual(result, pa.chunked_array([["A", None, "b"]]))
        empty = pa.chunked_array([], pa.large_binary())
        self.assertEqual(escpipe.arrow("url-decode", empty), empty)

    def test_a_column_that_does_not_change_is_returned_itself(self):
        column = pa.array(["AT&T", None])
        self.assertIs(escpipe.arrow("html-decode", column), column)

    def test_errors(self):
        with self.assertRaisesRegex(escpipe.DataError, "value 3") as caught:
            escpipe.arrow("url-decode:strict", pa.chunked_array([["a", "b"], [None, "c%"]]))
        self.assertEqual((caught.exception.index, caught.exception.offset), (3, 1))
        with self.assertRaisesRegex(escpipe.UsageError, "pass bytes"):
            escpipe.arrow("transcode:to=shift_jis", pa.array(["日本"]))
        for column in pa.array([1]), pa.array(["a"]).dictionary_encode(), ["a"]:
            self.assertRaises(TypeError, escpipe.arrow, "url-decode", column)

    def test_the_result_outlives_its_input_and_frees_it(self):
        before = pa.total_allocated_bytes()
        result = escpipe.arrow("url-decode", pa.array(["%41" * 20] * 1000, pa.string_view()))
        self.assertEqual(pa.total_allocated_bytes(), before)
        self.assertEqual(result.to_pylist(), ["A" * 20] * 1000)

    def test_the_manual_s_examples(self):
        manual = (Path(__file__).resolve().parents[3] / "docs/python.md").read_text()
        section = manual.split("\n## Arrow")[1].split("\n## ")[0]
        rows, cleaned = {"id": [1, 2], "text": ["a &amp; b", None]}, ["a & b", None]
        names = {"df": pandas.DataFrame(rows), "frame": polars.DataFrame(rows)}
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            pq.write_table(pa.table(rows), "pages.parquet")
            exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", section)), names)
            self.assertEqual(pq.read_table("clean.parquet").to_pydict(), rows | {"text": cleaned})
        self.assertEqual(pa.array(names["df"]["text"]).to_pylist(), cleaned)
        self.assertEqual(names["frame"]["text"].to_list(), cleaned)


if __name__ == "__main__":
    unittest.main()
