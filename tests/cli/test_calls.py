"""What all subcommands share: help, options, exit statuses and the terminal."""

import contextlib
import os
import pty
import re
import select
import subprocess
import unittest

from harness import DEFINITIONS, MINER, STANCE, CommandTest


class Calls(CommandTest):
    def test_help_has_examples_for_every_subcommand(self):
        listed = self.stance("--help").stdout.split("Subcommands:")[1].split("\n\n")[0]
        names = re.findall(r"^  (\w+)", listed, re.MULTILINE)
        self.assertLessEqual({"run", "lint", "test", "explain"}, set(names))
        for name in names:
            self.assertRegex(self.stance(name, "--help").stdout, rf"Examples:\n(.+\n)* +(stance|my_game) {name}")

    def test_version(self):
        self.assertRegex(self.stance("--version").stdout, r"^stance \d+\.\d+\.\d+\n$")

    def test_options_stand_anywhere(self):
        wanted = self.stance("run", MINER, "--json", "--ticks", 3, "--set", "thirst=2").stdout
        self.assertEqual(self.stance("--json", "--ticks=3", "run", "--set", "thirst=2", MINER).stdout, wanted)

    def test_wrong_calls_say_why(self):
        day = DEFINITIONS / "miner_day.json"
        for arguments, said in [
            ([], "subcommand"),
            (["rnu", MINER], "did you mean 'run'"),
            (["a.json"], "stance run a.json"),
            (["run"], "FILE"),
            (["run", MINER, MINER], "miner.json"),
            (["run", MINER, "--fast"], "--fast"),
            (["run", MINER, "--ticks"], "--ticks needs a value"),
            (["run", MINER, "--ticks", "-1"], "--ticks"),
            (["run", MINER, "--ticks", "1.5"], "whole number"),
            (["run", MINER, "--ticks", 10**18], "clock"),
            (["run", MINER, "--count", 10**12], "10000000"),
            (["run", MINER, "--dt", "nan"], "seconds"),
            (["run", MINER, "--dt", "1/0"], "seconds"),
            (["run", MINER, "--dt", "2e9"], "seconds"),
            (["run", MINER, "--threads", 0], "--threads"),
            (["run", MINER, "--log-level", "loud"], "critical"),
            (["run", MINER, "--only", "bob"], "'bob'"),
            (["run", MINER, "--set", "thirst"], "NAME=VALUE"),
            (["run", MINER, "--set", "thrist=1"], "did you mean 'thirst'"),
            (["run", MINER, "--set", "thirst=much"], "expected int"),
            (["run", MINER, "--set", "thirst_level=much"], "not an int"),
            (["run", MINER, "--set", "location=salon"], "did you mean 'saloon'"),
            (["run", day, "--set", "rob.thirst=1"], "no entity is named 'rob'"),
            (["run", day, "--count", 2], "--count"),
            (["run", "gone.json"], "gone.json"),
            (["run", DEFINITIONS], "folder"),
            (["explain", "gone.json"], "gone.json"),
            (["lint", "."], "no definition"),
            (["test", "."], "no scenario"),
            (["test", "gone"], "gone"),
            (["test", day, "--junit", "no/such/folder.xml"], "folder.xml"),
        ]:
            with self.subTest(arguments):
                self.assertIn(said, self.stance(*arguments, status=2).stderr)

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs a device that is always full")
    def test_lost_output_is_an_error(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run([STANCE, "run", MINER], stdout=full, stderr=subprocess.PIPE, text=True)
        self.assertEqual((done.returncode, "could not be written" in done.stderr), (2, True))

    def on_terminal(self, *arguments, until=None, **environment):
        ours, theirs = pty.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
        shown = b""
        with subprocess.Popen([STANCE, *map(str, arguments)], stdout=theirs, stderr=theirs, env=environment) as child:
            os.close(theirs)
            with contextlib.suppress(OSError):
                while select.select([ours], [], [], 60)[0] and (more := os.read(ours, 4096)):
                    shown += more
                    if until and until in shown:
                        break
            child.kill()
        os.close(ours)
        return shown.decode()

    def test_colour_only_on_a_terminal(self):
        self.assertIn("\033[", self.on_terminal("run", MINER))
        self.assertNotIn("\033[", self.on_terminal("run", MINER, NO_COLOR="1"))
        self.assertNotIn("\033[", self.stance("run", MINER).stdout)

    def test_a_long_quiet_run_shows_progress(self):
        shown = self.on_terminal("run", MINER, "--quiet", "--ticks", 10**11, until=b"00000000000")
        self.assertRegex(shown, r"tick \d+ of 100000000000")

    def test_explain_names_the_driver(self):
        said = self.stance("explain", MINER).stdout
        self.assertIn("batch", said)
        self.assertGreater(len(self.stance("explain", MINER, "--bytecode").stdout), len(said))


if __name__ == "__main__":
    unittest.main()
