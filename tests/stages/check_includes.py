"""Each folder includes only those before it, and the public headers include no library."""

import os
import re
import subprocess
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ENGINE = ROOT / "engine"
ROOTS = [ENGINE / "src", ROOT / "tools"]

STAGES = ["core", "syntax", "model", "program", "runtime", "world", "snapshot", "record"]
CHECKED = {"core", "syntax", "model"}
RUNNING = CHECKED | {"program", "runtime", "world"}
KIT = {
    "kit/wording": CHECKED,
    "kit/ranges": CHECKED,
    "kit/graph": CHECKED | {"kit/wording"},
    "kit/lint/logic": CHECKED | {"kit/ranges", "kit/wording"},
    "kit/lint/rules": CHECKED | {"kit/wording", "kit/lint/logic"},
    "kit/lint": CHECKED | {"kit/lint/rules"},
    "kit/inspection": RUNNING,
    "kit/manifest": set(STAGES),
    "kit/replay": {*STAGES, "kit/inspection", "kit/manifest"},
    "kit/scenario": RUNNING | {"snapshot", "kit/inspection", "kit/manifest"},
    "kit/schema": CHECKED | {"kit/scenario"},
    "kit/sweep": RUNNING | {"kit/inspection", "kit/scenario", "kit/wording"},
    "kit/verify": RUNNING | {"kit/inspection", "kit/manifest", "kit/ranges", "kit/scenario", "kit/wording"},
    "kit/why": {*STAGES, "kit/inspection", "kit/manifest", "kit/wording"},
    "kit/project": {*STAGES, "kit/lint", "kit/manifest", "kit/scenario", "kit/wording"},
    "kit/edit": CHECKED | {"kit/project", "kit/scenario", "kit/wording"},
    "kit/assist": CHECKED | {"kit/edit", "kit/lint", "kit/lint/rules", "kit/project", "kit/scenario", "kit/schema",
                             "kit/wording"},
}
# Every folder that holds C++, at whatever depth, with the folders that it may include.
MAY_INCLUDE = {
    **{stage: set(STAGES[:place]) for place, stage in enumerate(STAGES)},
    "program": {"core", "model"},
    "runtime": {"core", "model", "program"},
    **KIT,
    "inspector": {*STAGES, *KIT, "inspector/editor"},
    "inspector/editor": {*STAGES, *KIT, "inspector"},
    "cli/lsp": {*STAGES, *KIT},
    "cli": {*STAGES, *KIT, "cli/lsp", "inspector", "inspector/editor"},
}


def sources(folder):
    return [path for path in folder.rglob("*.[ch]pp") if "node_modules" not in path.parts]


def layered_sources():
    """Each file, with its folder as an #include names it."""
    tops = [ENGINE / "src", *(ROOT / "tools" / name for name in ("kit", "cli", "inspector"))]
    for path in (path for top in tops for path in sources(top)):
        yield path, next(path.parent.relative_to(root).as_posix() for root in ROOTS if root in path.parents)


def folders_included(path):
    return set(re.findall(r'#include ["<]([\w/.]+)/', path.read_text("utf-8")))


class Stages(unittest.TestCase):
    def test_every_folder_has_its_place(self):
        self.assertEqual({folder for _, folder in layered_sources()}, set(MAY_INCLUDE))

    def test_data_flows_one_way(self):
        for path, folder in layered_sources():
            ours = {each for each in folders_included(path) if any((root / each).is_dir() for root in ROOTS)}
            self.assertEqual(ours - MAY_INCLUDE[folder] - {folder}, set(), path)
            self.assertNotRegex(path.read_text("utf-8"), r'#include "[.]', path)

    def test_the_runtime_does_not_call_the_compiler(self):
        for path in sources(ENGINE / "src/runtime"):
            self.assertNotRegex(path.read_text("utf-8"), r"program::(compile|lay_out)|model::(load|replace)\b", path)

    def test_no_switch_over_our_own_enums_has_a_default(self):
        """With one, the compiler would not point at the switch when the enum gets a member."""
        paths = {*sources(ENGINE), *sources(ROOT / "samples"), *(path for path, _ in layered_sources())}
        found = [f"{path}:{number}" for path in sorted(paths)
                 for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
                 if re.match(r"\s*default\s*:", line) and "// Not our enum." not in line]
        self.assertEqual(found, [])

    def test_public_headers_stand_alone(self):
        for path in sources(ENGINE / "include"):
            self.assertLessEqual(folders_included(path), {"stance", "stance/detail", path.stem}, path)

    @unittest.skipUnless(os.environ.get("NM"), "this toolchain has no nm")
    def test_the_games_library_holds_no_tool(self):
        symbols = subprocess.check_output([os.environ["NM"], "-C", os.environ["LIBRARY"]], encoding="utf-8")
        namespaces = set(re.findall(r"stance::(\w+)::", symbols))
        self.assertIn("runtime", namespaces)
        self.assertEqual(namespaces & {folder.split("/")[1] for folder in KIT}, set())


if __name__ == "__main__":
    unittest.main()
