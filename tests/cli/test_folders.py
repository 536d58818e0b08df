"""`lint` and `test`, which walk folders."""

import unittest
from xml.etree import ElementTree

from harness import LAMP, PRESS, CommandTest, lamp_scenario


class Lint(CommandTest):
    def errors(self, *paths, status=1):
        return [(r["file"], r["code"]) for r in self.records("lint", *paths, status=status) if r["severity"] == "error"]

    def test_a_folders_machines_are_checked_together(self):
        self.write("a.json", {"events": {"hit": {"damage": "int"}}})
        self.write("deep/b.json", {"events": {"hit": {"damage": "float"}}})
        self.assertEqual(self.errors("a.json", "deep/b.json", status=0), [])
        self.assertEqual([file for file, _ in self.errors(".")], ["deep/b.json"])

    def test_two_games_may_each_have_a_player(self):
        self.write("one/player.json", {"vars": {"n": 0}})
        self.write("two/player.json", {"vars": {"n": 0}})
        self.assertEqual(self.errors(".", status=0), [])

    def test_other_files_are_not_taken_for_definitions(self):
        self.write("m.json", {"initial": "a", "states": {"a": {"include": "parts/wait.json", "params": {"t": 1}}}})
        self.write("parts/wait.json", {"initial": "x", "states": {"x": {"transitions": [{"after": "@t", "to": "x"}]}}})
        self.write("m.schema.json", {"$schema": "https://json-schema.org/draft/2020-12/schema", "type": "object"})
        self.write("package.json", {"name": "page", "version": "1.0.0"})
        self.write(".editor/settings.json", "{ not JSON")
        self.write("lamp.json", LAMP)
        self.write("lamp_v2.json", LAMP)
        self.write("s.json", lamp_scenario({"reload": "lamp_v2.json"}, machine="lamp.json"))
        self.assertEqual(self.errors(".", status=0), [])

    def test_a_file_that_includes_itself_is_reported(self):
        self.write("m.json", {"initial": "a", "states": {"a": {"include": "m.json"}}})
        self.assertTrue(self.errors("."))

    def test_each_error_is_told_once(self):
        self.write("lamp.json", {**LAMP, "colour": 1})
        self.write("s.json", lamp_scenario(machine="lamp.json"))
        self.write("cut.json", '{"vars": ')
        self.assertEqual(sorted(self.errors(".", "lamp.json")),
                         [("cut.json", "json-syntax"), ("lamp.json", "unknown-key")])

    def test_a_missing_file_is_the_fault_of_whoever_names_it(self):
        self.write("s.json", lamp_scenario(machine="gone.json"))
        self.assertEqual(self.errors("s.json"), [("s.json", "missing-file")])
        self.assertEqual(self.errors("gone.json", status=2), [("gone.json", "missing-file")])


class Test(CommandTest):
    def test_lines_summary_and_junit(self):
        self.write("good.json", lamp_scenario({"expect": "it.in(off)"}))
        self.write('sub/<"false"&>.json', lamp_scenario({"expect": "it.uses < 0"}))
        self.write("faulty.json", lamp_scenario(machine={**LAMP, "global": {"enter": "uses = 1 % uses"}}))
        self.write("cut.json", '{"machines": [')
        self.write("lamp.json", LAMP)
        said = self.stance("test", ".", "--junit", "out.xml", status=1).stdout
        self.assertIn("pass  good.json\n", said)
        self.assertIn("4 scenarios: 1 passed, 3 failed\n", said)

        suite = ElementTree.parse(self.folder / "out.xml").find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")], ["4", "2", "1"])
        self.assertEqual({case.get("name"): [child.tag for child in case] for case in suite}, {
            "good.json": [], 'sub/<"false"&>.json': ["failure"], "faulty.json": ["failure"], "cut.json": ["error"]})
        self.assertIn("it.uses (0) < 0", suite[-1][0].text)

    def test_coverage_adds_up_over_scenarios(self):
        self.write("lamp.json", LAMP)
        self.write("unused.json", {"initial": "a", "states": {"a": {}}})
        self.write("idle.json", lamp_scenario({"tick": 1}, machine="lamp.json"))
        said = self.stance("test", ".", "--coverage").stdout
        self.assertIn("lamp: 1 of 2 states, 0 of 2 transitions", said)
        self.assertIn("unused: 0 of 1 states", said)
        self.assertRegex(said, r"lamp.json:\d+: never entered: on\n")

        self.write("sub/press.json", lamp_scenario(PRESS, {"tick": 1}, machine="../lamp.json"))
        self.assertRegex(self.stance("test", ".", "--coverage").stdout,
                         r"lamp: 2 of 2 states, 1 of 2 transitions\n  lamp.json:\d+: never taken: on #1 -> off\nunused")


if __name__ == "__main__":
    unittest.main()
