"""stance sweep: its tables, files, errors and the command that plays a failing run."""

import csv
import html.parser
import json
import os
import shutil
import statistics
import subprocess
import unittest

from harness import DEFINITIONS, STANCE, CommandTest

FIGHT = DEFINITIONS / "duel" / "fight.json"
DIE = {
    "name": "die",
    "enums": {"mood": ["calm", "wild"]},
    "constants": {"sides": 6, "scale": 1.0},
    "computed": {"scaled": "scale"},
    "vars": {"face": 0, "word": "hi", "lucky": False, "mood": {"type": "mood"}, "spot": {"type": "vec2"},
             "marks": {"type": "list<int>"}},
    "global": {"enter": "face = random_int(1, sides)"},
    "initial": "high",
    "states": {"high": {"transitions": [{"if": "face <= 3", "to": "low"}]}, "low": {}},
}


def game(*steps, machine=DIE):
    return {"machines": [machine], "entities": [{"machine": "die", "name": "it"}], "steps": [{"tick": 1}, *steps]}


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        self.text += data + "\n"


class Sweep(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("s.json", game())
        self.write("die.json", DIE)

    def rows(self, *arguments, status=0):
        self.stance("sweep", *arguments, "--csv", "runs.csv", status=status)
        with open(self.folder / "runs.csv", newline="", encoding="utf-8") as file:
            return list(csv.reader(file, strict=True))

    def page(self, *arguments, status=0):
        self.stance("sweep", *arguments, "--html", "page.html", status=status)
        return Page((self.folder / "page.html").read_text("utf-8"))

    def test_the_summary_is_that_of_the_rows(self):
        call = ["s.json", "--seeds", 10, "--vary", "sides=4,8", "--measure", "it.face", "--measure", "it.face > 3",
                "--measure", "it.state"]
        header, *rows = self.rows(*call)
        self.assertEqual(header, ["sides", "seed", "passed", "it.face", "it.face > 3", "it.state"])
        self.assertEqual([row[:3] for row in rows], [[a, str(b), "true"] for a in ("4", "8") for b in range(10)])
        faces = [int(row[3]) for row in rows[10:]]
        found = self.records("sweep", *call)[1]
        self.assertEqual(found["values"], {"sides": 8})
        face = found["measures"]["it.face"]
        self.assertEqual([face[key] for key in ("mean", "median", "min", "max")],
                         [statistics.mean(faces), statistics.median(faces), min(faces), max(faces)])
        self.assertAlmostEqual(face["interval"][1] - face["mean"], 2.262157 * statistics.stdev(faces) / 10 ** 0.5, 5)
        high = sum(each > 3 for each in faces)
        self.assertEqual(found["measures"]["it.face > 3"]["share"], high / 10)
        self.assertEqual(found["measures"]["it.state"]["counts"], {"high": high, "low": 10 - high})
        self.assertRegex(self.stance("sweep", *call).stdout, rf"\n +8 +{face['mean']:.1f}\d? +\S+ to \S+ ")

    def test_one_run_has_no_interval(self):
        found, = self.records("sweep", "s.json", "--seeds", 1, "--measure", "it.face")
        self.assertNotIn("interval", found["measures"]["it.face"])

    def test_every_kind_of_value_can_be_varied(self):
        for varied, measure, wanted in [
            ("scale=0.1..0.3:0.1", "scaled", ["0.1", "0.2", "0.3"]),
            ("lucky=true,false", "lucky", ["true", "false"]),
            ("die#1.mood=wild,calm", "mood", ["wild", "calm"]),
            ('word=a b,"c, \\"d\\""', "word", ["a b", 'c, "d"']),
            ("spot=(1,2),[3, 4.5]", "spot", ["(1, 2)", "(3, 4.5)"]),
            ("marks=[],[1,2]", "marks", ["[]", "[1, 2]"]),
            ("time_scale=1/2,2", "time_scale", ["0.5", "2"]),
        ]:
            rows = self.rows("die.json", "--seeds", 1, "--vary", varied, "--measure", measure)
            self.assertEqual([row[-1] for row in rows[1:]], wanted)
            self.assertEqual(len(set(rows[0])), 4, "no two columns have one name")

    def test_a_definitions_measures_are_in_its_own_words(self):
        measures = ["in(low) == (face <= 3) && self.face == face", "sum([each.spot.x + 2 for each in entities(die)])",
                    "count(die) + now", "state == 1"]
        call = ["die.json", "--seeds", 1, "--count", 3, "--ticks", 2, "--dt", 1, "--set", "sides=2"]
        rows = self.rows(*call, *(f"--measure={each}" for each in [*measures[:3], "state"]))
        self.assertEqual(rows[1][2:], ["true", "6", "5", "low"])
        self.assertIn("'state'", self.stance("sweep", *call, "--measure", measures[3], status=2).stderr)

    def test_a_vector_is_summed_up_by_component(self):
        found, = self.records("sweep", "s.json", "--seeds", 2, "--set", "spot=(1,2)", "--measure", "it.spot")
        self.assertEqual({name: each["mean"] for name, each in found["measures"].items()},
                         {"it.spot (x)": 1, "it.spot (y)": 2})

    def test_a_run_without_a_value_is_counted_and_left_out(self):
        mortal = {**DIE, "states": {**DIE["states"], "low": {"enter": {"despawn": "self"}}}}
        self.write("s.json", game(machine=mortal))
        call = ["s.json", "--seeds", 20, "--measure", "it.face", "--measure", "it.state",
                "--measure", "1e308 * (now + 9)"]
        face, state, huge = self.records("sweep", *call)[0]["measures"].values()
        self.assertEqual((face["no_value"], face["min"]), (state["counts"]["(removed)"], 4))
        self.assertEqual((huge["runs"], huge["no_value"]), (0, 20))
        self.assertEqual([row[2] for row in self.rows(*call)].count(""), face["no_value"])
        self.assertIn("no value", self.stance("sweep", *call).stdout)
        self.assertIn("not a finite number", self.page(*call).text)

    def test_a_failed_run_is_measured_where_it_stopped(self):
        self.write("s.json", game({"expect": "it.face > 3"}, {"tick": 1}))
        rows = self.rows("s.json", "--seeds", 10, "--dt", 1, "--measure", "now", status=1)
        self.assertEqual({tuple(row[1:]) for row in rows[1:]}, {("true", "2"), ("false", "1")})

    @unittest.skipUnless(os.name == "posix" and shutil.which("bash"), "the quoting is that of a POSIX shell")
    def test_the_command_plays_the_first_failing_run(self):
        word = "it's \"$HOME\" `x`\n\x1b\\ 광"
        faulty = {**DIE, "global": {"enter": "face = random_int(1, sides)", "update": {
            "if": "face == 7 && word != 'hi' && count(die) == 2 && dt == 0.25 && now > 6",
            "then": [{"log": "{word}"}, "face = face % 0"]}}}
        self.write("-my die's.json", faulty)
        self.write("my types.json", self.stance("types").stdout)
        call = ["./-my die's.json", "--seeds", 20, "--ticks", 25, "--dt", "1/4", "--count", 2, "--set", "spot=(1, 2)",
                "--vary", "sides=6,9", "--vary", f"word=hi,{json.dumps(word)}", "--types", "my types.json"]
        text = self.stance("sweep", *call, status=1).stdout
        failure, = self.records("sweep", *call, status=1, kind="failure")
        self.assertIn(f"To play it: {failure['command']}\n", text)
        self.assertIn("% by zero", failure["message"])
        self.assertIn("--types 'my types.json'", failure["command"])
        first = next(row for row in self.rows(*call, status=1)[1:] if row[3] == "false")
        self.assertEqual(first[:3], ["9", word, str(failure["seed"])])
        played = subprocess.run(["bash", "-c", failure["command"] + " --json"], cwd=self.folder, capture_output=True,
                                encoding="utf-8")
        self.assertEqual(played.returncode, 1, played.stderr)
        self.assertIn(word, [json.loads(line).get("text") for line in played.stdout.splitlines()])

    def test_all_that_is_wrong_is_told_before_any_run(self):
        done = self.stance("sweep", "s.json", "--ticks", 10 ** 10, "--vary", "sidse=1", "--vary", "sides=1,2.5",
                           "--vary", "mood=calm,wilt", "--vary", "scale=1,2", "--vary", "al.face=1",
                           "--vary", "face=1:5", "--measure", "it.fcae", "--measure", "face", "--measure", "1 +",
                           "--measure", "random()", "--csv", "runs.csv", status=2)
        for words in ["--vary sidse: ", "'sides'", "--vary sides=2.5: ", "--vary mood=wilt: ", "'wild'", "'al'",
                      "1..9", "--measure 'it.fcae': ", "the scenario has 'it'", "'1 +'", "'random()'"]:
            self.assertIn(words, done.stderr)
        self.assertNotIn("scale", done.stderr)
        self.assertNotIn("--set", done.stderr)
        self.assertEqual(done.stdout, "")
        self.assertFalse((self.folder / "runs.csv").exists())

    def test_wrong_calls_say_why(self):
        for call, words in [
            (["--vary", "sides=1,2", "--set", "sides=3"], "--set gives"),
            (["--seeds", 0], "--seeds"),
            (["--csv", "nowhere/runs.csv"], "no folder"),
            (["--html", "."], "is a folder"),
            (["--csv", "out", "--html", "./out"], "same file"),
            (["--csv", "die.json"], "not replaced"),
            (["--html", "s.json"], "not replaced"),
            (["--csv", self.write("table.csv", "name,seed\nwheat,3\n")], "not replaced"),
        ]:
            self.assertIn(words, self.stance("sweep", "s.json", "--ticks", 10 ** 10, *call, status=2).stderr)

    def test_text_stays_text_in_a_spreadsheet(self):
        words = ["=1+1", "+a", "-b", "@c", "\t=d", " =e", "007", "3/4"]
        rows = self.rows("s.json", "--seeds", 1, "--vary", "word=" + json.dumps([*words, "a\r\nb"])[1:-1],
                         "--vary", "it.face=-3", "--vary", "scale=+1/4", "--measure=-it.scaled", "--measure", "it.word")
        self.assertEqual(rows[0], ["word", "it.face", "scale", "seed", "passed", "'-it.scaled", "it.word"])
        self.assertEqual(rows[1:], [[word, "-3", "0.25", "0", "true", "-0.25", word]
                                    for word in [*("'" + each for each in words), "a\r\nb"]])
        self.assertTrue((self.folder / "runs.csv").read_bytes().endswith(b'"\r\n'))

    def test_text_stays_text_in_the_page_which_fetches_nothing(self):
        markup = '"><script>a</script><img src=x>&amp;'
        page = self.page("s.json", "--seeds", 2, "--vary", f"word=a,{json.dumps(markup)}", "--vary", "sides=2,3",
                         "--measure", "it.word", "--measure", f"it.word == '{markup}'")
        self.assertFalse({"script", "img", "link"} & set(page.tags))
        self.assertFalse({"src", "href"} & page.attributes)
        self.assertIn(f"it.word == '{markup}'", page.text)

    def test_the_page_has_a_plot_for_each_finding_and_varied_name(self):
        varied = []
        for plots, more in [(3, []), (3, ["sides=2,6"]), (6, ["mood=calm,wild"]), (9, ["scale=1..8"])]:
            varied += [f"--vary={each}" for each in more]
            page = self.page("s.json", "--seeds", 3, *varied, "--measure", "it.face", "--measure", "it.lucky")
            self.assertEqual(page.tags.count("svg"), plots)
            self.assertIn("Time in each state of die", page.text)
            self.assertNotRegex((self.folder / "page.html").read_text("utf-8"), r"\b(nan|inf)\b")

    def test_threads_change_no_byte(self):
        def outputs(threads):
            done = self.stance("sweep", FIGHT, "--seeds", 8, "--dt", 0.25, "--vary", "low_health=10,30", "--measure",
                               "now", "--threads", threads, "--csv", "runs.csv", "--html", "page.html")
            return done.stdout, (self.folder / "runs.csv").read_bytes(), (self.folder / "page.html").read_bytes()

        self.assertEqual(outputs(1), outputs(4))

    def test_each_run_has_its_own_saves(self):
        self.write("s.json", game({"save": "a.save"}, {"set": {"it.face": 0}}, {"restore": "a.save"}))
        restored = self.rows("s.json", "--seeds", 6, "--threads", 3, "--measure", "it.face")
        self.assertFalse((self.folder / "a.save").exists())
        self.write("s.json", game())
        self.assertEqual(restored, self.rows("s.json", "--seeds", 6, "--measure", "it.face"))

    def test_what_stand_ins_hold_does_not_outlive_a_run(self):
        types = json.loads(self.stance("types").stdout)
        self.write("types.json", {**types, "properties": [{"name": "alarms", "type": "int"}]})
        self.write("m.json", {"global": {"update": "alarms += 1"}})
        rows = self.rows("m.json", "--types", "types.json", "--seeds", 3, "--threads", 1, "--measure", "alarms")
        self.assertEqual([row[2] for row in rows[1:]], ["20"] * 3)

    def test_a_stand_ins_answer_can_be_varied(self):
        query = {"name": "distance_to", "parameters": ["string"], "result": "float"}
        self.write("types.json", {"stance_types": 1, "types": [{"name": "Actor", "functions": [query]}]})
        self.write("m.json", {"entity": "Actor"})
        rows = self.rows("m.json", "--types", "types.json", "--seeds", 1, "--vary", "distance_to('a.b=c')=-1..0",
                         "--measure", "distance_to('a.b=c') + distance_to('d')")
        self.assertEqual(rows[1:], [["-1", "0", "true", "-1"], ["0", "0", "true", "0"]])

    def test_ticks_that_cut_the_steps_short_are_told(self):
        self.assertIn("ended 2 runs", self.stance("sweep", FIGHT, "--seeds", 2, "--ticks", 1).stderr)

    def test_a_long_sweep_shows_progress_in_a_log(self):
        call = [STANCE, "sweep", "die.json", "--ticks", str(10 ** 11), "--threads", "1"]
        with subprocess.Popen(call, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            line = process.stderr.readline()
            process.kill()
            self.assertRegex(line, rb"^0 of 100 runs \(0%\), \d+ ticks\n$")
            self.assertEqual(process.stdout.read(), b"")


if __name__ == "__main__":
    unittest.main()
