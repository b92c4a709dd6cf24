"""The manual page and the completions, through the programs that read them, where installed."""

import os
import pty
import re
import shutil
import subprocess
import unittest

from e2e.support import BUILD, ROOT, CommandTest, read_exactly

SHARE = BUILD / "share"
COMPLETIONS = {
    "escpipe --skip": "escpipe --skip-existing",
    "escpipe ser": "escpipe serve",
    "escpipe -j 2 html-d": "escpipe -j 2 html-decode",
    "escpipe serve url-e": "escpipe serve url-encode",
    "escpipe html-decode:att": "escpipe html-decode:attribute",
    "escpipe url-encode:lower,set=fo": "escpipe url-encode:lower,set=form",
    "escpipe 'url-decode | html-d": "escpipe 'url-decode | html-decode",
    "escpipe url-decode -F cd": "escpipe url-decode -F cdxj",
    "escpipe ext": "escpipe extract",
    "escpipe extract u": "escpipe extract urls.txt",
    "escpipe extract --files-from u": "escpipe extract --files-from urls.txt",
    "escpipe extract --r": "escpipe extract --root",
    "escpipe serve --re": "escpipe serve --reply",
    "escpipe url-decode --li": "escpipe url-decode --lines",
    "escpipe url-decode --compress=z": "escpipe url-decode --compress=zstd",
    "escpipe url-decode:plus u": "escpipe url-decode:plus urls.txt",
}


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"{program} is not installed")


class ManualTest(CommandTest):
    def options(self):
        return set(re.findall(r"(?m)^ +(?:-\w, )?(--[\w-]+)", self.output("--help").decode()))

    @needs("groff")
    def test_the_page_has_every_option_and_filter(self):
        command = ["groff", "-k", "-man", "-ww", "-Tutf8", "-P-cbou", SHARE / "man/man1/escpipe.1"]
        page = subprocess.run(command, capture_output=True, text=True, check=True)
        self.assertEqual(page.stderr, "")
        filters = re.findall(r"(?m)^ {0,2}(\S+)", self.output("list").decode())
        for word in [*self.options(), *filters]:
            self.assertIn(word, page.stdout)

    def test_so_have_the_docs(self):
        documented = re.findall(r"--[\w-]+", (ROOT / "docs/command.md").read_text())
        self.assertEqual(self.options() - set(documented), set())


class CompletionTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("urls.txt", "")

    def check_at_a_prompt(self, shell, setup):
        """Types each line and a tab; Ctrl-T is set up to print the line and clear it."""
        screen, device = pty.openpty()
        settings = {"cwd": self.folder, "env": os.environ | {"TERM": "vt100", "HOME": self.folder}}
        ends = dict.fromkeys(("stdin", "stdout", "stderr"), device)
        with (
            open(screen, "r+b", buffering=0) as terminal,
            subprocess.Popen(shell, start_new_session=True, **settings, **ends) as process,
        ):
            os.close(device)
            try:
                self.answer_to(terminal, f"{setup}; printf '<%s>' '{{ready}}'\n")
                for typed, expected in COMPLETIONS.items():
                    self.assertEqual(
                        self.answer_to(terminal, f"{typed}\t\x14").rstrip(" '="), expected
                    )
            finally:
                process.kill()

    def answer_to(self, terminal, keys):
        terminal.write(keys.encode())
        shown = b""
        while not (answer := re.search(rb"<\{(.*)\}>", shown)):
            byte = read_exactly(terminal, 1)
            self.assertTrue(byte, shown)
            shown += byte
        return answer[1].decode()

    def test_bash(self):
        setup = f"""source '{SHARE}/bash-completion/completions/escpipe'
            show() {{ printf '<%s>' "{{$READLINE_LINE}}"; READLINE_LINE=; }}
            bind -x '"\\C-t": show'"""
        self.check_at_a_prompt(["bash", "--norc", "-i"], f"source '{self.write('rc', setup)}'")

    @needs("zsh")
    def test_zsh(self):
        setup = f"""fpath=('{SHARE}/zsh/site-functions' $fpath)
            autoload compinit && compinit -u -D
            show() {{ printf '<%s>' "{{$BUFFER}}"; BUFFER=; }}
            zle -N show && bindkey '^T' show"""
        self.check_at_a_prompt(["zsh", "-f", "-i"], f"source '{self.write('rc', setup)}'")

    @needs("fish")
    def test_fish(self):
        script = f"source '{SHARE}/fish/vendor_completions.d/escpipe.fish'; complete -C $argv[1]"
        for typed, expected in COMPLETIONS.items():
            command = ["fish", "--no-config", "-c", script, "--", typed]
            first = subprocess.check_output(command, cwd=self.folder, text=True).split("\n")[0]
            word = first.split("\t")[0]
            self.assertTrue(word and expected.endswith(word), (typed, first))


if __name__ == "__main__":
    unittest.main()
