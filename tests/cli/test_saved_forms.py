"""A definition gives the same run however an editor has saved it."""

import json
import re
import unittest

from harness import CommandTest

PART = {"initial": "쉼", "states": {"쉼": {"transitions": [{"after": "@delay", "to": "일"}]},
                                   "일": {"update": ["금 += 0.5", {"log": "😀 {금} // /* , ]"}]}}}
MACHINE = {"vars": {"금": {"type": "float"}}, "regions": [
    {"name": "slow", "include": "부품 함/part.json", "params": {"delay": 2}},
    {"name": "fast", "params": {"delay": 1}, "include": "부품 함/part.json"},
]}


def plain(content, **options):
    return json.dumps(content, **{"indent": 2, "ensure_ascii": False, **options})


FORMS = {
    "plain": lambda content: plain(content).encode(),
    "mark": lambda content: plain(content).encode("utf-8-sig"),
    "UTF-16 LE": lambda content: ("\ufeff" + plain(content).replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16 BE": lambda content: ("\ufeff" + plain(content)).encode("utf-16-be"),
    "CRLF": lambda content: plain(content).replace("\n", "\r\n").encode(),
    "tabs": lambda content: plain(content, indent="\t").encode(),
    "comments": lambda content: plain(content).replace("\n", ' // "x", }\n/* ] */').encode(),
    "trailing commas": lambda content: re.sub(r"(?=\n *[\]}])", ",", plain(content)).encode(),
    "sorted keys": lambda content: plain(content, sort_keys=True).encode(),
    "one line": lambda content: plain(content, indent=None, separators=(",", ":")).encode(),
    "escapes": lambda content: plain(content, ensure_ascii=True).encode(),
}


class SavedFormsTest(CommandTest):
    def test_every_form_runs_alike(self):
        for form, save in FORMS.items():
            folder = self.folder / f"내 게임 {form}"
            (folder / "부품 함").mkdir(parents=True)
            (folder / "부품 함" / "part.json").write_bytes(save(PART))
            (folder / "광부.json").write_bytes(save(MACHINE))
            with self.subTest(form):
                logs = self.records("run", folder / "광부.json", "--dt", 1, "--ticks", 3, kind="log")
                self.assertEqual([(log["tick"], log["entity"], log["text"]) for log in logs],
                                 [(tick, "광부#1", f"😀 {gold} // /* , ]") for tick, gold in [(2, 0.5), (3, 1), (3, 1.5)]])


if __name__ == "__main__":
    unittest.main()
