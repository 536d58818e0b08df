"""The options of stance graph that choose what is drawn."""

import unittest

from harness import DEFINITIONS, CommandTest

PLAYER = DEFINITIONS / "star_game" / "player.json"


class Views(CommandTest):
    def test_each_format_takes_them(self):
        for form in ("dot", "mermaid", "svg"):
            inside = self.stance("graph", PLAYER, "--format", form, "--state", "size", "--actions").stdout
            self.assertIn("Bullets hurt again", inside)  # It is a param of an included file.
            self.assertNotIn("magnet", inside)
            folded = self.stance("graph", PLAYER, "--format", form, "--depth", 1).stdout
            self.assertIn("region 2, 3 states inside", folded)
            self.assertNotIn("recovering", folded)

    def test_a_wrong_state_or_depth_is_a_wrong_call(self):
        self.assertIn("did you mean 'giant'?", self.stance("graph", PLAYER, "--state", "gaint", status=2).stderr)
        self.assertIn("--depth", self.stance("graph", PLAYER, "--depth", 0, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
