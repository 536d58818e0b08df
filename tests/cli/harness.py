"""Calls the command as a user would, in a scratch folder."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

STANCE = str(Path(os.environ["STANCE"]).resolve())
DEFINITIONS = Path(__file__).resolve().parents[2] / "definitions"
MINER = DEFINITIONS / "miner.json"

LAMP = {
    "name": "lamp",
    "constants": {"glow": 2},
    "vars": {"uses": 0},
    "events": {"press": {"force": "int"}},
    "initial": "off",
    "states": {
        "off": {"transitions": [{"on": "press", "to": "on"}]},
        "on": {"enter": "uses += 1", "transitions": [{"after": "glow", "to": "off"}]},
    },
}
PRESS = {"send": "press", "to": "it", "with": {"force": 1}}


def lamp_scenario(*steps, machine=LAMP):
    return {"machines": [machine], "entities": [{"machine": "lamp", "name": "it"}], "dt": 1, "steps": steps}


class CommandTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(suffix=" 광산")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1), "utf-8")
        return name

    def stance(self, *arguments, status=0):
        done = subprocess.run([STANCE, *map(str, arguments)], cwd=self.folder, capture_output=True,
                              encoding="utf-8", timeout=120)
        self.assertEqual(done.returncode, status, done.stdout[-2000:] + done.stderr[-2000:])
        return done

    def records(self, *arguments, status=0, kind=None):
        lines = self.stance(*arguments, "--json", status=status).stdout.splitlines()
        return [record for record in map(json.loads, lines) if kind is None or record["kind"] == kind]
