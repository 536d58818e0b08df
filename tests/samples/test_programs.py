"""Runs the samples' programs, which are built beside the command."""

import os
import queue
import shutil
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ["STANCE"]).resolve().parent


def run(program, *arguments, **environment):
    return subprocess.run([BIN / program, *arguments], cwd=ROOT, env={**os.environ, **environment}, text=True,
                          capture_output=True, timeout=240)


class Samples(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def output(self, *command):
        done = run(*command)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_hello(self):
        self.assertRegex(self.output("hello"), r"(?s)Ouch!.*Ann is in 'flee' with 20 health")

    def test_west_world(self):
        self.assertRegex(self.output("west_world"), r"(?s)I'm back.*stew on.*Stew's ready.*Best stew.*Meals: 2")

    def test_star_game_without_a_window(self):
        self.assertRegex(self.output("star_game", "--headless", "--seconds", "20"), r"After 20 s: wave 2, score [1-9]")

    def test_star_game_draws(self):
        # SDL and the libraries under it keep memory until the end, which is no leak of the game's.
        done = run("star_game", "--autopilot", "--seconds", "1", SDL_VIDEODRIVER="dummy", LSAN_OPTIONS="detect_leaks=0")
        if "built without SDL2" in done.stderr:
            self.skipTest("no SDL2")
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_missing_files_are_named(self):
        for command in (["hello"], ["west_world"], ["star_game", "--definitions"],
                        ["star_game", "--headless", "--record"]):
            with self.subTest(command):
                done = run(*command, self.folder / "no" / "where")
                self.assertEqual(done.returncode, 1)
                self.assertIn("no/where", done.stderr)

    def test_a_recording_replays_without_the_game(self):
        recording = self.folder / "game.replay"
        played = self.output("star_game", "--headless", "--seconds", "15", "--record", recording)
        replayed = self.output("stance", "replay", recording)
        logs = [line.partition(": ")[2] for line in played.splitlines() if line.startswith("player#")]
        self.assertTrue(logs)
        for log in logs:
            self.assertIn(log, replayed)

    def test_star_game_outlives_a_broken_edit_and_takes_the_next(self):
        definitions = shutil.copytree(ROOT / "definitions/star_game", self.folder / "star_game")
        command = [BIN / "star_game", "--headless", "--seconds", "1000000", "--definitions", definitions]
        game = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        lines = queue.Queue()
        reader = threading.Thread(target=lambda: [lines.put(line) for line in game.stdout])
        reader.start()
        for cleanup in (game.stdout.close, reader.join, game.wait, game.kill):
            self.addCleanup(cleanup)

        def wait_for(text):
            deadline = time.monotonic() + 60
            while text not in lines.get(timeout=max(deadline - time.monotonic(), 0)):
                self.assertLess(time.monotonic(), deadline, f"never printed: {text}")

        timed = definitions / "parts/timed.json"
        good = timed.read_text()
        wait_for("player#")
        timed.write_text(good.replace('"after"', '"aftre"'))
        wait_for("aftre")
        wait_for("player#")
        timed.write_text(good.replace("@farewell", "Edited on the way."))
        wait_for("Edited on the way.")


if __name__ == "__main__":
    unittest.main()
