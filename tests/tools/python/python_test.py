import doctest
import gzip
import html
import io
import itertools
import os
import pickle
import random
import sys
import threading
import tracemalloc
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

import escpipe

PIECES = ["%", "%4", "%41", "%00", "%0A", "%E3%81%82", "%FF", "&amp;", "&", "é", "😀", "a", "\n"]


def random_values(count, pieces=PIECES):
    generator = random.Random(count)
    return ["".join(generator.choices(pieces, k=generator.randrange(6))) for _ in range(count)]


class Watched:
    """A file that tells each time that a read gives nothing."""

    def __init__(self, file):
        self.fileno = file.fileno
        self.found_nothing = threading.Semaphore(0)
        self._read = getattr(file, "read1", file.read)

    def read(self, size):
        if not (data := self._read(size)):
            self.found_nothing.release()
        return data


class Apply(unittest.TestCase):
    def test_returns_the_type_that_it_is_given(self):
        self.assertEqual(escpipe.apply("url-decode", "caf%C3%A9"), "café")
        self.assertEqual(escpipe.apply("url-decode", b"%FF%00\0"), b"\xff\0\0")
        self.assertEqual(escpipe.apply("url-decode", bytearray(b"%41")), b"A")
        self.assertEqual(escpipe.apply("url-decode", ""), "")
        self.assertEqual(escpipe.apply("url-decode", b""), b"")

    def test_output_longer_than_the_buffer(self):
        text = "".join(random_values(100_000))
        self.assertEqual(escpipe.apply("url-encode:set=rfc3986", text), quote(text, safe=""))
        self.assertEqual(escpipe.apply("url-decode", text.encode()), unquote_to_bytes(text))
        self.assertEqual(escpipe.apply("html-decode", html.escape(text * 2)), text * 2)

    def test_str_stays_text(self):
        self.assertEqual(escpipe.apply("url-decode", "%FF%41"), "%FFA")
        self.assertEqual(escpipe.apply("url-decode:charset=utf-8", "%FF%41"), "\ufffdA")
        self.assertEqual(escpipe.apply("url-decode:charset=shift_jis", "日本/%93%FA"), "日本/日")
        with self.assertRaisesRegex(escpipe.UsageError, "pass bytes"):
            escpipe.apply("transcode:to=shift_jis", "日本")

    def test_what_does_not_change_is_returned_itself(self):
        for value in "plain", "AT&T é", "a\nAT&T\n" * 1000, "lone \ud800", b"AT&T \xff":
            self.assertIs(escpipe.apply("html-decode", value), value)
        self.assertRaises(UnicodeEncodeError, escpipe.apply, "html-decode", "\ud800&lt;")

    def test_a_str_keeps_no_copy_of_itself(self):
        text = "é&lt;" * 100
        size = sys.getsizeof(text)
        escpipe.apply("html-decode", text)
        self.assertEqual(sys.getsizeof(text), size)

    def test_lines_far_apart_equal_the_whole(self):
        generator = random.Random(1)
        pieces = [*PIECES, "<'", "\\\n", "\\x41", "x" * 300, "日" * 9000, "plain\n" * 100]
        for pipeline in "html-decode", "html-encode", "js-decode | url-decode:plus", "url-encode":
            for _ in range(100):
                text = "".join(generator.choices(pieces, k=40))
                whole = "".join(escpipe.stream(pipeline, text))
                self.assertTrue(escpipe.apply(pipeline, text) == whole, pipeline)

    def test_a_str_is_one_value(self):
        auto = escpipe.Pipeline("url-decode:charset=auto")
        self.assertEqual(auto.apply("ie=gbk\n%D6%D0%CE%C4"), "ie=gbk\n中文")
        self.assertTrue(auto.apply("%93%8C%8B%9E" * 100_000) == "東京" * 100_000)
        self.assertEqual(escpipe.apply("html-text", "<p>a<p>b"), "a\nb")

    def test_wrong_types(self):
        for pipeline, data in [("url-decode", 3), ("url-decode", None), (b"url-decode", "")]:
            with self.subTest(data=data), self.assertRaises(TypeError):
                escpipe.apply(pipeline, data)


class Errors(unittest.TestCase):
    def test_a_wrong_pipeline_is_named(self):
        with self.assertRaisesRegex(escpipe.UsageError, "url-decod.*url-decode"):
            escpipe.Pipeline("url-decod")
        with self.assertRaisesRegex(escpipe.UsageError, "NUL"):
            escpipe.Pipeline("url-decode\0:strict")

    def test_bad_data_has_its_place_even_after_pickling(self):
        with self.assertRaisesRegex(escpipe.DataError, "byte 3") as caught:
            escpipe.apply("html-decode | url-decode:strict", "é&amp;%zz")
        for error in caught.exception, pickle.loads(pickle.dumps(caught.exception)):
            self.assertEqual((error.stage, error.offset, error.index), (1, 3, None))
            self.assertEqual(str(error), str(caught.exception))

    def test_an_offset_counts_the_lines_that_needed_nothing(self):
        with self.assertRaises(escpipe.DataError) as caught:
            escpipe.apply("url-decode:strict", "é\n" * 5000 + "%zz")
        self.assertEqual(caught.exception.offset, 15000)

    def test_a_pipeline_works_after_an_error(self):
        pipeline = escpipe.Pipeline("url-decode:strict")
        self.assertRaises(escpipe.DataError, pipeline.apply, "%")
        self.assertEqual(pipeline.apply("%41"), "A")


class Batch(unittest.TestCase):
    def test_equals_apply(self):
        texts = random_values(5000)
        for text in "url-decode", "url-encode", "html-decode | url-decode":
            pipeline = escpipe.Pipeline(text)
            for values in texts, [value.encode() for value in texts]:
                with self.subTest(text, type=type(values[0])):
                    self.assertEqual(
                        pipeline.batch(iter(values)), list(map(pipeline.apply, values))
                    )

    def test_values_with_nul(self):
        for values in ["%41\0"], ["\0", "%41"], ["%41", "", "a\0%41"]:
            expected = [value.replace("%41", "A") for value in values]
            self.assertEqual(escpipe.batch("url-decode", values), expected)

    def test_output_longer_than_the_buffer(self):
        values = ["<" * 100, "<" * 500_000, ">"]
        self.assertEqual(escpipe.batch("html-encode", values), list(map(html.escape, values)))

    def test_leaves_its_argument_alone(self):
        values = ["%41"]
        self.assertEqual(escpipe.batch("url-decode", values), ["A"])
        self.assertEqual(values, ["%41"])
        self.assertEqual(escpipe.batch("url-decode", []), [])

    def test_every_result_has_its_value_s_type(self):
        self.assertEqual(escpipe.batch("url-decode", ["%41", b"%42"]), ["A", b"B"])
        text, data = type("Text", (str,), {}), type("Data", (bytes,), {})
        for content in "a", "%41":
            encoded = content.encode()
            values = [text(content), data(encoded), bytearray(encoded), memoryview(encoded)]
            results = escpipe.batch("url-decode", values)
            self.assertEqual(list(map(type, results)), [str, bytes, bytes, bytes])

    def test_none_stays(self):
        self.assertEqual(escpipe.batch("url-decode", [None, "%41", None]), [None, "A", None])

    def test_names_the_value_at_fault(self):
        with self.assertRaisesRegex(escpipe.DataError, "value 5000") as caught:
            escpipe.batch("url-decode:strict", ["%41"] * 5000 + ["ab%"])
        self.assertEqual((caught.exception.index, caught.exception.offset), (5000, 2))
        with self.assertRaisesRegex(TypeError, "value 1.*int"):
            escpipe.batch("url-decode", ["a", 3])
        self.assertRaises(TypeError, escpipe.batch, "url-decode", "one value")


class Stream(unittest.TestCase):
    def test_any_cut_gives_the_same_text(self):
        text = "é&#37;E3%81%82&amp"
        for cut in range(len(text) + 1):
            pieces = escpipe.stream("html-decode | url-decode", [text[:cut], "", text[cut:]])
            self.assertEqual("".join(pieces), "éあ&")

    def test_a_character_across_two_buffers(self):
        text = "あ" * 200_000
        self.assertEqual("".join(escpipe.stream("html-decode", [text])), text)

    def test_files(self):
        packed = gzip.open(io.BytesIO(gzip.compress(b"%41" * 200_000)))  # noqa: SIM115
        self.assertEqual(b"".join(escpipe.stream("url-decode", packed)), b"A" * 200_000)
        self.assertEqual(list(escpipe.stream("url-decode", io.StringIO("%C3%A9"))), ["é"])
        self.assertEqual(list(escpipe.stream("url-decode", io.BytesIO())), [])

    def test_yields_what_a_pipe_has_so_far(self):
        reader, writer = os.pipe()
        with open(reader, "rb") as source, open(writer, "wb", buffering=0) as sink:
            sink.write(b"%41%4")
            self.assertEqual(next(escpipe.stream("url-decode", source)), b"A")

    def test_no_data_yet_is_not_the_end(self):
        for buffering in 0, -1:
            reader, writer = os.pipe()
            os.set_blocking(reader, False)
            with open(reader, "rb", buffering) as source, ThreadPoolExecutor(1) as pool:
                file = Watched(source)
                result = pool.submit(b"".join, escpipe.stream("url-decode", file))
                for piece in b"a%4", b"1b":
                    self.assertTrue(file.found_nothing.acquire(timeout=60))
                    os.write(writer, piece)
                os.close(writer)
                self.assertEqual(result.result(), b"aAb")

    def test_output_comes_before_the_error(self):
        pieces = escpipe.stream("url-decode:strict", [b"%41", b"b%zz"])
        self.assertEqual(list(itertools.islice(pieces, 2)), [b"A", b"b"])
        with self.assertRaises(escpipe.DataError) as caught:
            next(pieces)
        self.assertEqual(caught.exception.offset, 4)

    def test_refuses_a_mixture(self):
        self.assertRaises(TypeError, list, escpipe.stream("url-decode", ["a", b"b"]))

    def test_memory_does_not_grow(self):
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        chunks = itertools.repeat(b"<" * 100_000, 100)
        self.assertEqual(sum(map(len, escpipe.stream("html-encode", chunks))), 40_000_000)
        self.assertLess(tracemalloc.get_traced_memory()[1], 2_000_000)


class Sharing(unittest.TestCase):
    def test_pickles(self):
        copy = pickle.loads(pickle.dumps(escpipe.Pipeline("url-decode:plus")))
        self.assertEqual(copy.apply("a+b"), "a b")

    def test_an_open_stream_is_not_disturbed(self):
        pipeline = escpipe.Pipeline("url-decode")
        pieces = pipeline.stream(["a%4", "1"])
        self.assertEqual([next(pieces), pipeline.apply("2"), next(pieces)], ["a", "2", "A"])

    def test_threads(self):
        texts = [f"%4{digit}" * 300_000 for digit in range(8)]
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(escpipe.Pipeline("url-decode").apply, texts))
        self.assertEqual(results, [chr(0x40 + digit) * 300_000 for digit in range(8)])

    def test_releases_the_gil(self):
        pipeline, data = escpipe.Pipeline("url-decode"), b"%41" * 1_000_000
        # No thread is interrupted now, so the other runs only if a call lets it.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        go, ran = threading.Event(), threading.Event()
        threading.Thread(target=lambda: (go.wait(), ran.set())).start()
        go.set()
        self.assertTrue(any(pipeline.apply(data) and ran.is_set() for _ in range(2000)))


def load_tests(loader, tests, pattern):
    manual = Path(__file__).resolve().parents[3] / "docs" / "python.md"
    tests.addTests(doctest.DocTestSuite(escpipe))
    tests.addTests(doctest.DocFileSuite(str(manual), module_relative=False, encoding="utf-8"))
    return tests


if __name__ == "__main__":
    unittest.main()
