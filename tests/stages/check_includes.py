"""Each stage of the engine includes only those before it, and the public headers include no library."""

import re
import unittest
from pathlib import Path

ENGINE = Path(__file__).resolve().parents[2] / "engine"
MAY_INCLUDE = {
    "core": set(),
    "syntax": {"core"},
    "model": {"core", "syntax"},
    "program": {"core", "model"},
    "runtime": {"core", "model", "program"},
    "analysis": {"core", "syntax", "model"},
    "host": {"core", "syntax", "model", "program", "runtime", "analysis"},
}


def folders_included(path):
    return set(re.findall(r'#include ["<](\w+)/', path.read_text("utf-8")))


class Stages(unittest.TestCase):
    def test_data_flows_one_way(self):
        self.assertEqual({stage.name for stage in (ENGINE / "src").iterdir()}, set(MAY_INCLUDE))
        for stage, allowed in MAY_INCLUDE.items():
            for path in (ENGINE / "src" / stage).rglob("*pp"):
                self.assertLessEqual(folders_included(path) & set(MAY_INCLUDE), allowed | {stage}, path)

    def test_the_runtime_does_not_call_the_compiler(self):
        for path in (ENGINE / "src/runtime").iterdir():
            self.assertNotRegex(path.read_text("utf-8"), r"program::(compile|lay_out)|model::(load|replace)\b", path)

    def test_public_headers_stand_alone(self):
        for path in (ENGINE / "include").rglob("*.hpp"):
            self.assertLessEqual(folders_included(path), {"stance", path.stem}, path)


if __name__ == "__main__":
    unittest.main()
