"""Each scenario in rules/ shows one rule of reloading or restoring, and meets its `expect` steps."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path


class Rules(unittest.TestCase):
    def test_scenarios(self):
        for driver in ("in-order", "batched"):
            # A `save` step writes beside its scenario.
            with self.subTest(driver), tempfile.TemporaryDirectory() as scratch:
                rules = shutil.copytree(Path(__file__).parent / "rules", Path(scratch) / "rules")
                done = subprocess.run([os.environ["STANCE"], "test", rules, "--driver", driver],
                                      capture_output=True, encoding="utf-8", timeout=120)
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
                self.assertIn(f"{len(list(rules.glob('*.json')))} passed", done.stdout)


if __name__ == "__main__":
    unittest.main()
