"""stance test --coverage, for text that machines share."""

import unittest

from harness import CommandTest

BASE = """{
  "vars": {"mood": 0}, "initial": "idle",
  "states": {
    "idle": {"transitions": [
      {"if": "mood == 1", "to": "angry"},
      {"if": "mood == 2", "to": "sad"}]},
    "angry": {},
    "sad": {}
  }
}"""
PART = """{
  "initial": "near",
  "states": {
    "near": {"transitions": [{"if": "@bold", "to": "far"}]},
    "far": {}
  }
}"""


class SharedText(CommandTest):
    def coverage(self, *entities):
        self.write("s.json", {"machines": [name + ".json" for name, _ in entities], "steps": [{"tick": 3}],
                              "entities": [{"machine": name, "set": values} for name, values in entities]})
        return self.stance("test", ".", "--coverage").stdout.split("\n\n")[1].splitlines()

    def test_a_base_counts_once_and_any_variant_covers_it(self):
        self.write("base.json", BASE)
        self.write("archer.json", {"extends": "base.json", "states": {"angry": {"enter": "mood = 0"}, "sad": {}}})
        self.write("knight.json", '{"extends": "base.json",\n"states": {"proud": {}}}')
        self.assertEqual(self.coverage(("archer", {"mood": 1})), [
            "archer: 0 of 0 states, 0 of 0 transitions (the rest counts under base)",
            "base: 2 of 3 states, 1 of 2 transitions",
            "  base.json:6: never taken: idle #2 -> sad",
            "  base.json:8: never entered: sad",
            "knight: 0 of 1 states, 0 of 0 transitions (the rest counts under base)",
            "  knight.json:2: never entered: proud"])
        self.assertIn("base: 3 of 3 states, 2 of 2 transitions",
                      self.coverage(("archer", {"mood": 1}), ("knight", {"mood": 2})))

    def test_an_included_file_counts_once_whatever_its_params(self):
        def user(*boldness):
            return {"regions": [{"name": f"r{place}", "include": "parts/flee.json", "params": {"bold": bold}}
                                for place, bold in enumerate(boldness)]}

        self.write("parts/flee.json", PART)
        self.write("cat.json", user(False, True))
        self.assertEqual(self.coverage(("cat", {})), ["cat: 4 of 4 states, 1 of 1 transitions"])
        self.write("dog.json", user(False))
        self.assertEqual(self.coverage(("dog", {}))[-3:], [
            "parts/flee.json: 1 of 2 states, 0 of 1 transitions",
            "  parts/flee.json:5: never entered: r0.far",
            "  parts/flee.json:4: never taken: r0.near #1 -> r0.far"])

    def test_steps_keep_their_place_when_a_variant_patches_them(self):
        steps = [{"name": "bow", "until": "true"}, {"name": "wave", "enter": "bored = false"}]
        self.write("base.json", {"vars": {"bored": False}, "initial": "show",
                                 "states": {"show": {"skip": "bored", "sequence": steps}}})
        alone = self.coverage(("base", {}))
        self.write("clown.json", {"extends": "base.json", "states": {"show": {"sequence": {"wave": {"exit": []}}}}})
        self.assertEqual(self.coverage(("clown", {})),
                         alone + ["clown: 0 of 0 states, 0 of 0 transitions (the rest counts under base)"])


if __name__ == "__main__":
    unittest.main()
