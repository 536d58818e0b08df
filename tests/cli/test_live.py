"""run --watch, run --record, replay, and saves that pass from one process to another."""

import json
import queue
import signal
import subprocess
import threading
import unittest

from harness import LAMP, MINER, PRESS, STANCE, CommandTest, lamp_scenario


def counter(word):
    return {"vars": {"n": 0}, "global": {"update": ["n += 1", {"log": word + " {n}"}]}}


class Watch(CommandTest):
    def start(self, *arguments):
        process = subprocess.Popen([STANCE, "run", *arguments, "--watch", "--dt", "0.02"], cwd=self.folder,
                                   stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
        self.addCleanup(process.stdout.close)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        self.lines = queue.Queue()
        threading.Thread(target=lambda: [self.lines.put(line) for line in process.stdout], daemon=True).start()
        return process

    def wait_for(self, text):
        for _ in range(3000):
            if text in (line := self.lines.get(timeout=60)):
                return line
        self.fail(f"no line has {text!r}")

    def test_a_file_of_rows_is_watched_too(self):
        self.write("rows.json", [{"word": "first"}])
        self.write("m.json", {"tables": {"t": {"columns": {"word": "string"}, "rows": "rows.json"}},
                              "global": {"update": {"log": "{t[0].word}"}}})
        self.start("m.json")
        self.wait_for("first")
        self.write("rows.json", [{"word": "the second"}])
        self.wait_for("the second")

    def test_good_broken_and_good_again(self):
        self.write("counter.json", counter("first"))
        process = self.start("counter.json")
        self.wait_for("first 3")

        self.write("counter.json", counter("second"))
        self.wait_for("reloaded 'counter': 1 entity carries on")
        self.assertGreater(int(self.wait_for("second").split()[-1]), 3)

        self.write("counter.json", counter("{nn}"))
        self.assertIn("counter.json:", self.wait_for("error[unknown-name]"))
        self.wait_for("The last good version runs on")
        self.wait_for("info   second")

        (self.folder / self.write("draft", counter("third"))).replace(self.folder / "counter.json")
        self.wait_for("info   third")
        process.send_signal(signal.SIGINT)
        self.wait_for("After ")
        self.assertEqual(process.wait(60), 0)

    def test_a_definition_inside_the_scenario(self):
        def save(word, **more):
            self.write("s.json", {"machines": [{"name": "c", **counter(word)}], "entities": [{"machine": "c"}], **more})

        save("first")
        self.start("s.json")
        self.wait_for("first 3")
        save("second")
        self.wait_for("reloaded 'c': 1 entity carries on")
        self.assertGreater(int(self.wait_for("second").split()[-1]), 3)

        save("{nn}")
        self.assertIn("s.json:12:16: ", self.wait_for("error[unknown-name]"))
        self.wait_for("info   second")
        self.write("s.json", '{"machines": [')
        self.assertIn("s.json:1:", self.wait_for("error["))
        self.wait_for("info   second")

        save("third", seed=4, steps=[{"tick": 1}], note="new")
        self.wait_for("s.json: the edit of 'seed' and 'steps' needs a new run")
        self.wait_for("info   third")

    def test_the_definition_in_use_is_that_of_a_reload_step(self):
        def save(top, later):
            self.write("s.json", {"machines": [{"name": "c", **counter(top)}], "entities": [{"machine": "c"}],
                                  "steps": [{"tick": 1}, {"reload": {"name": "c", **counter(later)}}]})

        save("top", "later")
        self.start("s.json")
        self.wait_for("later 3")
        save("other", "edited")
        self.wait_for("the edit of 'machines' needs a new run")
        self.assertIn("edited", self.wait_for("info "))

    def test_a_scenario_and_a_file_that_need_each_other_are_reloaded_together(self):
        def save(field):
            events = {"ping": {field: "int"}}
            self.write("s.json", {"machines": ["m.json", {"name": "c", "events": events, **counter(field)}],
                                  "entities": [{"machine": "c"}]})
            return {"events": events}

        self.write("m.json", save("old"))
        self.start("s.json")
        self.wait_for("old 1")
        other = save("new")
        self.wait_for("The last good version runs on")
        self.write("m.json", other)
        self.wait_for("info   new")

    def test_a_killed_run_leaves_a_recording_that_plays(self):
        self.write("counter.json", counter("first"))
        process = self.start("counter.json", "--record", "run.replay")
        self.wait_for("first 2")
        self.write("counter.json", counter("second"))
        self.wait_for("info   second")
        last = self.wait_for("info   second")
        process.kill()
        process.wait()
        (self.folder / "counter.json").unlink()
        done = self.stance("replay", "run.replay")
        self.assertIn(last, done.stdout)
        self.assertIn("cut off after tick", done.stderr)


class Replay(CommandTest):
    def test_it_prints_what_the_run_printed(self):
        options = ["--why", "--only", "miner#2"]
        ran = self.records("run", MINER, "--count", 3, "--record", "miner.replay", *options)
        self.assertEqual(self.records("replay", "miner.replay", *options), ran)
        self.assertEqual(self.records("replay", "miner.replay", "--until", 7),
                         self.records("run", MINER, "--count", 3, "--ticks", 7))

    def test_a_difference_is_a_failure_with_its_tick(self):
        self.stance("run", self.write("lamp.json", lamp_scenario({"tick": 2}, PRESS, {"tick": 5})), "--record", "a")
        self.write("b", (self.folder / "a").read_text("utf-8").replace('["force",1]]', '["force",1]],"seconds":3'))
        self.assertIn("differs from the recording at tick 3", self.stance("replay", "b", status=1).stderr)

    def test_wrong_calls(self):
        self.assertIn("not a recording", self.stance("replay", MINER, status=1).stderr)
        self.stance("replay", "absent.replay", status=2)
        self.stance("run", MINER, "--record", "absent/miner.replay", status=2)
        self.stance("run", MINER, "--record", "miner.replay")
        self.stance("replay", "miner.replay", "--only", "nobody", status=2)


class Saves(CommandTest):
    def test_another_process_goes_on_from_a_save(self):
        first = lamp_scenario(PRESS, {"tick": 1}, {"save": "lamp.save"}, {"tick": 3})
        whole = self.records("run", self.write("first.json", first))
        second = {"machines": [LAMP], "dt": 1, "steps": [{"restore": "lamp.save"}, {"tick": 3}]}
        rest = self.records("run", self.write("second.json", second))
        self.assertEqual(rest[1:], [record for record in whole if record["tick"] > 1])
        self.assertEqual(json.loads((self.folder / "lamp.save").read_text("utf-8"))["version"], 1)

    def test_a_missing_save_is_the_steps_error(self):
        done = self.stance("run", self.write("a.json", lamp_scenario({"restore": "absent.save"})), status=1)
        self.assertRegex(done.stderr, r"a.json:\d+:\d+: error\[missing-file\]: 'absent.save'")


if __name__ == "__main__":
    unittest.main()
