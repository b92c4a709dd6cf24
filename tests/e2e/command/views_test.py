"""--values and --diff."""

import os
import pty
import select
import unittest

from e2e.support import PATIENCE, CommandTest


class ValuesTest(CommandTest):
    def test_only_the_values_are_printed_one_a_line(self):
        self.write("1", '{"a":"%41","b":"no"}')
        self.write("2", '{"a":"%22%0A"}')
        args = ("-F", "jsonl", "-f", ".a", "--values", "url-decode")
        self.assertEqual(self.output(*args, "1", "2"), b'A\n"%0A\n')
        self.assertEqual(self.output(*args, "-s", '{"a":"%41"}'), b"A\n")


class DiffTest(CommandTest):
    def test_without_a_format_it_shows_lines_and_changes_nothing(self):
        self.write("notes", "same\ncaf%C3%A9\n")
        shown = self.output("url-decode", "--diff", "notes").decode()
        self.assertRegex(shown, r"^notes.*2.*\n-.*caf%C3%A9\n\+.*café\n$")
        self.assertEqual(self.read("notes"), b"same\ncaf%C3%A9\n")

    def shown_on_a_terminal(self, **variables):
        screen, device = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, device)
        environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
        self.escpipe("url-decode", "--diff", stdin="%41\n", stdout=device, env=environment)
        shown = b""
        while shown.count(b"\n") < 3 and select.select([screen], [], [], PATIENCE)[0]:
            shown += os.read(screen, 4096)
        self.assertIn(b"%41", shown)
        return shown

    def test_colour_is_for_a_terminal_that_wants_it(self):
        self.assertIn(b"\x1b[", self.shown_on_a_terminal())
        self.assertNotIn(b"\x1b", self.shown_on_a_terminal(NO_COLOR="1"))
        self.assertNotIn(b"\x1b", self.shown_on_a_terminal(TERM="dumb"))
        self.assertNotIn(b"\x1b", self.output("url-decode", "--diff", stdin="%41\n"))


if __name__ == "__main__":
    unittest.main()
