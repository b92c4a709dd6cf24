"""Needs pyarrow, pandas and polars, and the package on PYTHONPATH."""

import contextlib
import itertools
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

    def test_error_policies_equal_those_of_batch(self):
        generator = random.Random(2)
        rows = random_rows(generator, 300)
        columns = [pa.array(rows, kind) for kind in STRINGS + BINARIES]
        columns += [columns[0].drop_null(), columns[0].dictionary_encode()]
        for whole, policy in itertools.product(columns, ("keep", "null") * 10):
            column = whole.slice(generator.randrange(200), generator.randrange(100))
            result = escpipe.arrow("url-decode:strict", column, on_error=policy)
            result.validate(full=True)
            expected = escpipe.batch("url-decode:strict", column.to_pylist(), on_error=policy)
            self.assertEqual((result.type, result.to_pylist()), (column.type, expected))
            self.assertEqual(result.null_count, expected.count(None))

    def test_entries_of_a_dictionary_that_become_equal_are_one(self):
        column = pa.array(pandas.Categorical(["%41", None, "A", "b"], ordered=True))
        result = escpipe.arrow("url-decode", column)
        self.assertEqual((result.type, result.to_pylist()), (column.type, ["A", None, "A", "b"]))
        self.assertEqual(list(result.to_pandas().cat.categories), ["A", "b"])

    def test_a_rejected_entry_is_a_fault_of_the_first_row_that_has_it(self):
        column = pa.array(["%", "%41", None, "a%"]).dictionary_encode()
        self.assertEqual(escpipe.arrow("url-decode:strict", column[1:3]).to_pylist(), ["A", None])
        with self.assertRaises(escpipe.DataError) as caught:
            escpipe.arrow("url-decode:strict", pa.chunked_array([column[1:2], column[1:]]))
        self.assertEqual((caught.exception.index, caught.exception.offset), (3, 1))

    def test_a_column_of_nulls(self):
        self.assertEqual(escpipe.arrow("url-decode", pa.nulls(3)), pa.nulls(3))
        with self.assertRaises(escpipe.UsageError):
            escpipe.arrow("url-decode", pa.nulls(3), on_error="skip")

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
        for column in pa.array([1]), pa.array([1]).dictionary_encode(), ["a"]:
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
