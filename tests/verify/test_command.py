"""stance verify as a user calls it. The first line of each file in cases/ gives its results."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from harness import DEFINITIONS, CommandTest  # noqa: E402

CASES = Path(__file__).resolve().parent / "cases"
COUNTER = {"name": "m", "vars": {"n": 0, "score": 0}, "invariants": ["n != -1"],
           "global": {"update": ["n += 1", "score += 1"]}}


class Verify(CommandTest):
    def check_replay(self, found):
        if found["kind"] == "always-reachable":
            self.stance("run", found["scenario"])
            again = self.records("verify", found["scenario"], "--situations", 30000, status=1, kind=found["kind"])
            self.assertIn((found["condition"], found["ticks"]),
                          [(each["condition"], each.get("ticks")) for each in again])
            return
        played = self.records("run", found["scenario"], "--quiet", status=1)
        if found["kind"] == "fault":
            faults = [(each["tick"], each["message"]) for each in played if each["kind"] == "fault"]
            self.assertIn((found["ticks"], found["message"]), faults)
        else:
            [failure] = [each for each in played if each["kind"] == "failure"]
            self.assertEqual((failure["code"], failure["tick"]), ("broken-invariant", found["ticks"]))
            self.assertIn(f"`{found['invariant']}`", failure["message"])

    def check(self, path, wanted):
        status = int(set(wanted) != {"proved"})
        found = self.records("verify", path, "--out", "a/b", "--situations", 30000, status=status)
        results = [each for each in found if each["kind"] in ("invariant", "always-reachable", "fault")]
        self.assertEqual([f"{each.get('result', 'fault')} {each.get('ticks', '')}".strip() for each in results], wanted)
        for each in results:
            if "ticks" in each:
                self.check_replay(each)

    def test_cases(self):
        cases = sorted(CASES.glob("*.json"))
        self.assertTrue(cases)
        for path in cases:
            with self.subTest(path.name):
                self.check(path, path.read_text("utf-8").splitlines()[0].removeprefix("// results: ").split(", "))

    def test_shipped_scenarios(self):
        self.check(DEFINITIONS / "miner_debt.json", ["violated 3"])
        self.check(DEFINITIONS / "star_game" / "rules.json", ["proved"] * 7)

    def test_a_counterexample_leaves_out_the_invariants_that_break_before_it(self):
        self.write("base.json", COUNTER)
        self.check(self.write("two rules.json", {"extends": "base.json", "invariants": ["n < 2", "n < 4"]}),
                   ["violated 2", "violated 4"])

    def test_what_leads_only_to_a_limit_on_rounds_or_nesting_matters(self):
        rounds = {"for": "i in range(n == 3 ? 6 : 0)", "do": {"for": "j in range(900000)", "do": []}}
        chain = {f"a{depth}()": {"for": "i in [0]", "do": f"a{depth + 1}()"} for depth in range(600)} | {"a600()": []}
        for actions, last in (({}, rounds), (chain, {"if": "n == 3", "then": "a0()"})):
            machine = {"vars": {"n": 0}, "actions": actions, "global": {"update": ["n = min(n + 1, 4)", last]}}
            self.check(self.write("m.json", machine), ["fault 3"])

    def test_story(self):
        text = self.stance("verify", CASES / "doorway.json", status=1).stdout
        for part in ("send go to ann", "out #1 on go if !taken", "ann.in(door) (true)", "bob in door: other = ann"):
            self.assertIn(part, text)
        self.stance("run", "counterexamples/doorway-1.json", status=1)

    def test_story_of_a_dead_end(self):
        self.write("base.json", {"vars": {"n": 0}, "always_reachable": ["n == 2"],
                                 "global": {"update": "n = min(n + 1, 2)"}})
        self.write("m.json", {"extends": "base.json", "always_reachable": ["$inherited", "n < 2"]})
        text = self.stance("verify", "m.json", status=1).stdout
        for part in ("proved    always reachable: n == 2  (base.json:", "violated  always reachable: n < 2",
                     "The shortest run into a dead end takes 2 ticks.", "n (2) < 2", "nothing can make it true for m#1",
                     "No inputs were tried", "stance run counterexamples/m-dead-end-2.json"):
            self.assertIn(part, text)
        self.assertEqual(self.records("verify", "m.json", status=1)[1]["entity"], "m#1")

    def test_rename_reaches_what_must_stay_reachable(self):
        self.write("m.json", {"always_reachable": ["in(a)"], "initial": "a", "states": {"a": {}}})
        self.write("s.json", {"machines": ["m.json"], "entities": [{"machine": "m", "name": "it"}],
                              "always_reachable": ["it.in(a)"]})
        self.stance("rename", "m.json", "a", "idle")
        found = self.records("verify", "s.json", kind="always-reachable")
        self.assertEqual([each["condition"] for each in found], ["in(idle)", "it.in(idle)"])

    def test_a_manifest_says_which_actions_are_cosmetic(self):
        self.write("m.json", {"invariants": ["true"], "always_reachable": ["true"], "global": {"update": "beep()"}})
        self.write("t.json", {"stance_types": 1, "functions": [{"name": "beep"}]})
        text = self.stance("verify", "m.json", "--types", "t.json", status=1).stdout
        self.assertEqual(text.count("unknown "), 2)
        self.assertIn("register it with stance::cosmetic", text)
        self.write("t.json", {"stance_types": 1, "functions": [{"name": "beep", "cosmetic": True}]})
        self.stance("verify", "m.json", "--types", "t.json")

    def test_json_writes_no_file_unless_asked(self):
        self.records("verify", CASES / "doorway.json", status=1)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_folder_that_cannot_be_written_is_reported_beside_the_results(self):
        done = self.stance("verify", CASES / "doorway.json", "--out", self.write("taken", ""), status=1)
        self.assertIn("violated", done.stdout)
        self.assertIn("doorway-1.json", done.stderr)

    def test_what_is_never_reached(self):
        found = self.records("verify", CASES / "pick.json", status=1)
        self.assertEqual([each["state"] for each in found if each["kind"] == "never-entered"], ["barred"])
        machine = {"vars": {"n": 0}, "global": {"update": "n = (n + 2) % 4", "transitions": [{"if": "n == 1"}]}}
        found = self.records("verify", self.write("odd.json", machine), kind="never-taken")
        self.assertEqual([each["transition"] for each in found], ["global #1"])

    def test_budgets(self):
        self.write("m.json", COUNTER)
        [search] = self.records("verify", "m.json", "--situations", 102, status=1, kind="search")
        self.assertEqual((search["ended"], search["situations"], search["growing"]),
                         ("situations", 102, ["m.n (0 to 100)"]))
        for flag, value, ending in (("--memory", 4, "memory"), ("--time", 0, "time")):
            found = self.records("verify", "m.json", flag, value, status=1)
            self.assertEqual((found[0]["result"], found[-1]["ended"]), ("unknown", ending))

    def test_outcomes_that_lead_nowhere_new_spend_the_budget_too(self):
        machine = {"vars": {"hit": False}, "global": {"update": "hit = random_int(1, 1000000000000) < 0"},
                   "invariants": ["!hit"]}
        found = self.records("verify", self.write("m.json", machine), "--situations", 10, status=1)
        self.assertEqual((found[0]["result"], found[-1]["ended"]), ("unknown", "situations"))

    def test_errors(self):
        self.stance("verify", "absent.json", status=2)
        scenario = {"machines": [COUNTER], "entities": [{"machine": "m"}], "inputs": [{"set": {"m#2.n": 1}}]}
        done = self.stance("verify", self.write("s.json", scenario), status=1)
        self.assertIn("no entity is named 'm#2'", done.stderr)


class Draw(CommandTest):
    def play(self, expression, *steps, status):
        machine = {"name": "m", "vars": {"x": 0.0}, "global": {"update": f"x = {expression}"}}
        scenario = {"machines": [machine], "entities": [{"machine": "m", "name": "it"}], "steps": steps}
        return self.stance("run", self.write("s.json", scenario), status=status).stderr

    def test_outcomes_are_used_in_order_and_then_the_stream_goes_on(self):
        self.play("random_int(0, 1000000)", {"draw": {"it": [7]}}, {"draw": {"it": 8}}, {"tick": 1},
                  {"expect": "it.x == 7"}, {"tick": 1}, {"expect": "it.x == 8"}, {"tick": 1}, {"expect": "it.x > 8"},
                  status=0)

    def test_an_outcome_that_cannot_be_is_an_error(self):
        for expression, outcome in (("random_int(1, 6)", 7), ("random_int(1, 6)", True), ("random()", 1),
                                    ("chance(0) ? 1 : 0", True), ("chance(0.5) ? 1 : 0", 1)):
            self.assertIn("impossible-draw", self.play(expression, {"draw": {"it": [outcome]}}, {"tick": 1}, status=1))

    def test_names_and_kinds_are_checked(self):
        self.assertIn("no entity is named 'ti'", self.play("1", {"draw": {"ti": [1]}}, status=1))
        self.assertIn("an outcome", self.play("1", {"draw": {"it": ["six"]}}, status=1))


if __name__ == "__main__":
    unittest.main()
