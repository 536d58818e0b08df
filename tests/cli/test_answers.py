"""Stand-ins of queries that answer by their arguments."""

import json
import unittest

from harness import CommandTest


def query(name, result, *parameters):
    return {"name": name, "parameters": parameters, "result": result, "local": True}


MANIFEST = {
    "stance_types": 1,
    "enums": [{"name": "pose", "members": ["standing", "prone"]}],
    "types": [
        {"name": "Actor",
         "fields": [{"name": "reach", "type": "float", "storage": "f32", "value": 0.1},
                    {"name": "cost", "type": "int"}],
         "functions": [query("can_see", "bool", "ref<Actor>"), query("distance_to", "float", "string"),
                       query("cost", "int", "string"), query("alert", "bool"), {"name": "shout", "parameters": ["int"]},
                       query("rate", "list<string>", "bool", "int", "float", "pose", "vec2", "vec3", "list<ref>")]},
        {"name": "Soldier", "base": "Actor", "fields": [{"name": "ammo", "type": "int", "value": 6}],
         "functions": [query("nearest", "ref", "pose")]},
    ],
    "functions": [query("is_open", "bool", "string")],
}
GUARD = {
    "name": "guard", "entity": "Soldier", "vars": {"foe": {"type": "ref<Actor>"}, "ways": 0}, "initial": "idle",
    "states": {"idle": {"transitions": [{"if": "can_see(foe)", "to": "chase"}]},
               "chase": {"enter": "ways = is_open('gate') ? 1 : 2"}},
}


def scene(*steps, ann=None, **more):
    return {"types": "types.json", "machines": ["guard.json", {"name": "person", "entity": "Actor"}, {"name": "rock"}],
            "entities": [{"machine": "guard", "name": "ann", "set": {"foe": "hero", **(ann or {})}},
                         {"machine": "guard", "name": "bob", "set": {"foe": "thief"}},
                         {"machine": "person", "name": "hero"}, {"machine": "person", "name": "thief"},
                         {"machine": "person"}, {"machine": "rock", "name": "stone"}],
            "steps": steps, **more}


class Answers(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("types.json", MANIFEST)
        self.write("guard.json", GUARD)

    def play(self, scenario, *arguments, status=0):
        return self.stance("run", self.write("s.json", scenario), *arguments, status=status)

    def test_an_answer_is_for_its_entity_and_arguments_and_the_plain_one_for_the_rest(self):
        scenario = scene({"tick": 1}, {"expect": "ann.in(chase) && bob.in(idle) && !ann.can_see(thief)"},
                         {"expect": "!bob.can_see(hero) && ann.ammo == 6 && ann.ways == 1"},
                         {"set": {"bob.can_see": True, "bob.can_see( thief )": False, "hero.can_see(none)": True}},
                         {"tick": 1}, {"expect": "bob.in(idle) && bob.can_see(hero) && hero.can_see(none)"},
                         {"set": {"bob.foe": "person#3", "bob.can_see(person#3)": False,
                                  "bob.can_see(person#9)": False}},
                         {"tick": 1}, {"expect": "bob.in(idle)"},
                         {"set": {"bob.can_see('person#3')": True, "bob.is_open('gate')": False, "bob.alert()": True}},
                         {"tick": 1}, {"expect": "bob.in(chase) && bob.ways == 2 && bob.alert()"},
                         ann={"can_see(hero)": True, "is_open('gate')": True})
        for driver in ("in-order", "batched"):
            self.play(scenario, "--driver", driver)

    def test_arguments_and_answers_of_every_type(self):
        call = "ann.rate(true, -3, {}, 'prone', vec2(1, 2.5), vec3(0, 0, 1), [hero, none])"
        self.play(scene(
            {"set": {"ann.rate(true,-3,1e-1,'prone',[1.0,2.5],vec3(-0,0,1),[hero,none])": ["a", "b"],
                     "ann.distance_to('it''s (a.b) = #1.')": 2.5, "ann.nearest('prone')": "thief",
                     "ann.cost": 1, "ann.cost()": 2, "ann.cost('bow')": 3}},
            {"expect": call.format("0.1") + " == ['a', 'b'] && size(" + call.format("ann.reach") + ") == 2"},
            {"expect": "size(" + call.format("0.2") + ") == 0"},
            {"expect": "ann.distance_to('it''s (a.b) = #1.') == 2.5 && ann.distance_to('') == 0"},
            {"expect": "ann.nearest('prone') == thief && ann.nearest('standing') == none"},
            {"expect": "ann.cost == 1 && ann.cost('axe') == 2 && ann.cost('bow') == 3"}))

    def test_the_command_line_sets_answers(self):
        self.play(scene({"tick": 1}, {"expect": "bob.in(chase) && ann.in(idle) && ann.can_see(thief) && bob.ways == 1"},
                        {"expect": "ann.distance_to('a=b.c') == 4 && bob.distance_to('a=b.c') == 0"}),
                  "--set", "can_see(thief)=true", "--set", "ann.distance_to('a=b.c')=4",
                  "--set", "is_open('gate')=true")
        self.assertIn("did you mean 'can_see'", self.play(scene(), "--set", "cansee(hero)=true", status=2).stderr)
        self.assertIn("did you mean 'hero'", self.play(scene(), "--set", "can_see(herro)=true", status=2).stderr)

    def test_mistakes_are_found_before_the_run(self):
        mistakes = {
            "can_se(hero)": "did you mean 'can_see'", "can_see(herro)": "did you mean 'hero'",
            "can_see(stone)": "expected ref<Actor>, but 'stone'", "can_see()": "takes 1 argument",
            "can_see(hero, thief)": "takes 1 argument", "can_see(hero": "cannot go on with the end",
            "can_see(hero).x": "cannot go on with '.'", "can_see(3)": "argument 1 of 'can_see': expected ref<Actor>",
            "distance_to(door)": "single quotes", "distance_to('door)": "expected string", "alert(1)": "takes 0",
            "nearest('pron')": "did you mean 'prone'", "shout(1)": "is no query", "min(1, 2)": "not a C++ query",
            "rate(true, 1.5)": "argument 2 of 'rate': expected int", "(": "not a C++ query",
            "rate(true, 1, 1, 'prone', vec2(1, 2, 3))": "expected vec2", "distance_to('door')": "expected float",
        }
        self.write("s.json", scene(*({"set": {"ann." + key: True}} for key in mistakes)))
        errors = [each for each in self.records("lint", "s.json", status=1) if each["severity"] == "error"]
        self.assertEqual(len(errors), len(mistakes))
        for error, words in zip(errors, mistakes.values()):
            self.assertIn(words, json.dumps(error))
        twice = {"can_see(hero)": True, "can_see( hero)": False}
        self.assertIn("set twice", self.play(scene(ann=twice), status=1).stderr)
        self.assertIn("limit of 1,000", self.play(scene(ann={f"cost('{n}')": n for n in range(1001)}), status=1).stderr)

    def test_saves_and_reloads_keep_which_answers_are_set(self):
        given = {"can_see(hero)": False, "cost()": 5, "cost('bow')": 0}
        check = [{"set": {"ann.can_see": True, "bob.can_see": True}},
                 {"expect": "!ann.can_see(hero) && ann.can_see(thief) && bob.can_see(hero) && ann.cost('bow') == 0"}]
        self.play(scene({"save": "a.save"}, {"set": {"ann.can_see(hero)": True, "ann.can_see(thief)": False}},
                        {"restore": "a.save"}, {"reload": {**GUARD, "constants": {"more": 1}}}, *check, ann=given))
        self.play(scene({"restore": "a.save"}, *check))

    def test_a_save_without_answers_has_no_trace_of_them(self):
        self.play(scene({"save": "a.save"}, ann={"can_see": True}))
        fields = json.loads((self.folder / "a.save").read_text("utf-8"))["machines"][0]["definition"]["fields"]
        self.assertEqual(sorted(fields), ["alert", "ammo", "can_see", "cost", "cost()", "distance_to", "nearest",
                                          "rate", "reach"])

    def test_a_recording_replays_and_why_reads_the_answer(self):
        scenario = scene({"tick": 1}, {"save": "a.save"},
                         {"set": {"ann.can_see(hero)": True, "ann.is_open('gate')": True, "bob.can_see": True}},
                         {"tick": 1}, {"restore": "a.save"}, {"tick": 1}, ann={"can_see": True, "can_see(hero)": False})
        self.assertIn("can_see(foe) (false)", self.play(scenario, "--why", "--only", "ann").stdout)
        played = self.records("run", "s.json", "--record", "run.replay", kind="enter")
        self.assertIn("chase", [each["state"] for each in played])
        self.assertEqual(self.records("replay", "run.replay", kind="enter"), played)

    def test_verify_finds_a_run_through_an_answer_and_proves_nothing(self):
        inputs = [{"set": {"ann.can_see(thief)": True}}, {"set": {"bob.can_see(thief)": True}}]
        self.write("s.json", scene(invariants=["!ann.in(chase)", "!bob.in(chase)"], inputs=inputs))
        results = self.records("verify", "s.json", status=1, kind="invariant")
        self.assertEqual([each["result"] for each in results], ["unknown", "violated"])

    def test_verify_does_not_search_an_input_that_sets_the_whole_games_answer(self):
        for key in ("ann.is_open('gate')", "ann.is_open"):
            self.write("s.json", scene(invariants=["ann.ways != 1"], inputs=[{"set": {key: True}}]))
            self.assertEqual([each["result"] for each in self.records("verify", "s.json", status=1, kind="invariant")],
                             ["unknown"])

    def test_rename_reaches_into_the_arguments(self):
        self.write("s.json", scene({"set": {"bob.can_see(hero)": True, "bob.can_see(person#3)": True,
                                            "bob.distance_to('hero')": 1}}, ann={"can_see(hero)": True}))
        self.stance("rename", "s.json", "hero", "knight")
        self.stance("rename", "s.json", "person", "citizen")
        renamed = json.loads((self.folder / "s.json").read_text("utf-8"))
        self.assertEqual(renamed["entities"][0]["set"], {"foe": "knight", "can_see(knight)": True})
        self.assertEqual(list(renamed["steps"][0]["set"]),
                         ["bob.can_see(knight)", "bob.can_see(citizen#3)", "bob.distance_to('hero')"])


if __name__ == "__main__":
    unittest.main()
