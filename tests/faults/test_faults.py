"""Each scenario here meets its `expect` steps, and has as many faults as its first line says."""

import json
import os
import subprocess
import unittest
from pathlib import Path


class Faults(unittest.TestCase):
    def test_scenarios(self):
        paths = sorted(Path(__file__).parent.glob("*.json"))
        self.assertTrue(paths)
        for path in paths:
            wanted = int(path.read_text("utf-8").splitlines()[0].removeprefix("// faults: "))
            for driver in ("in-order", "batched"):
                with self.subTest(path.name, driver=driver):
                    command = [os.environ["STANCE"], "run", path, "--json", "--quiet", "--driver", driver]
                    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
                    kinds = [json.loads(line)["kind"] for line in done.stdout.splitlines()]
                    self.assertEqual(done.returncode, 1, done.stderr)
                    self.assertEqual([kind for kind in kinds if kind != "state"], ["fault"] * wanted, done.stderr)


if __name__ == "__main__":
    unittest.main()
