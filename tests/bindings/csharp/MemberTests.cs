using System.Numerics;

namespace Stance.Tests;

public static class MemberTests
{
    public enum Side : byte { Left, FarRight = 200, [Expose("mid")] Centre = 7 }

    public static void MarkedMembersOfEachTypeAreReadAndWritten()
    {
        using World world = WorldOf<Everything>();
        var all = new Everything();
        Entity entity = world.Attach(world.LoadText("""
            {"entity": "Everything", "global": {"update": [
              "is_lit = !is_lit", "tiny -= 1000", "max_hp += 100000", "big += 1", "share *= 2", "title = 'né'",
              "side = 'far_right'", "target = self", "friend = self", "at += vec2(1, 1)", "aim *= 3",
                "marks += [sum(marks)]",
              "route = [at, vec2(0, 1)]", "hidden = doubled + six(1, 2, 3, 4, 5, 6) + fixed_at", "sides = ['mid']"]}}
            """), all);
        world.Tick(1);
        Equal((all.IsLit, all.Tiny, all.MaxHP, all.Big, all.Share),
            (true, sbyte.MinValue, ushort.MaxValue, (1L << 60) + 1, 1f));
        Equal((all.Title, all.Side, all.Target, all.Friend.Entity), ("né", Side.FarRight, entity, entity));
        Equal((all.At, all.Aim), (new Vector2(2, 3), new Point(0, 3, 6)));
        Same(all.Marks, 1, 2, 3);
        Same(all.Route, new Vector2(2, 3), new Vector2(0, 1));
        Same(all.Sides!, Side.Centre);
        Equal(world.Get(entity, "hidden"), 8 + 21 + 5);
        Equal(world.Get(entity, "side"), "far_right");
        Equal(world.Get(entity, "marks"), Value.List(1, 2, 3));
        Equal(world.Get(entity, "aim"), Value.Vec3(0, 3, 6));
        world.Set(entity, "route", Value.List(new Vector2(5, 6)));
        Same(all.Route, new Vector2(5, 6));
        string text = new string('é', 5000) + "\0!";
        world.Set(entity, "title", text);
        Equal(world.Get(entity, "title").AsString, text);
        Equal(Refusal(() => world.Set(entity, "fixed_at", 1)), "read-only");
        Equal(Refusal(() => world.Set(entity, "share", 1e300)), "fault");
        Equal(world.FaultCount, 0UL);
    }

    public static void LambdasTakeTheirArgumentsInOrderAndAContextAnywhere()
    {
        var calls = new List<string>();
        int level = 3;
        var types = new Registry();
        types.Property("level", () => level, value => level = value)
            .Query("twice", (int n) => 2 * n)
            .Action("say", (string a, int b, bool c, Side d) => calls.Add($"{a} {b} {c} {d}"));
        types.Add<List<int>>("Bag")
            .Property("size_now", bag => bag.Count)
            .Query("mix",
                (List<int> bag, int a, Context context, int b, double c) => (a * 100) + (b * 10) + c + context.Dt)
            .Action<int, int, int>("put", (bag, a, b, c) => bag.AddRange([a, b, c]));
        using var world = new World(types);
        Entity entity = world.Spawn(world.LoadText("""
            {"entity": "Bag", "vars": {"mixed": 0.0}, "global": {"update": [
              "put(1, twice(level), 3)", "level = size_now + 1", "mixed = mix(1, 2, 3)", "say('a', 2, true, 'mid')"]}}
            """));
        world.Tick(0.5);
        Same(world.ObjectOf<List<int>>(entity)!, 1, 6, 3);
        Equal((level, world.Get(entity, "mixed").AsFloat), (4, 123.5));
        Same(calls, "a 2 True Centre");
    }

    public static void AnExceptionIsAFaultOfItsEntityAlone()
    {
        foreach (string call in new[] { "risk(1)", "risk_with('a')" })
        {
            foreach (Driver driver in new[] { Driver.InOrder, Driver.Batched })
            {
                var types = new Registry();
                types.Add<Risky>();
                using var world = new World(types, new WorldOptions { Driver = driver });
                List<Notice> faults = Faults(world);
                Machine machine = world.LoadText(
                    $$"""{"entity": "Risky", "global": {"update": ["steps += 1", "{{call}}", "steps += 10"]} }""",
                        "risky.json");
                Risky[] all = [new(), new() { Thrown = new FormatException("no\0luck") },
                    new() { Thrown = new MuteException() }, new()];
                Entity[] entities = Array.ConvertAll(all, each => world.Attach(machine, each));
                world.Tick(1);
                Same(all.Select(each => each.Steps), 11, 1, 1, 11);
                Same(faults.Select(each => each.Entity), entities[1], entities[2]);
                Says(faults[0].Text, "() threw: FormatException: no luck");
                Equal((faults[0].File, faults[0].Line), ("risky.json", 1));
                True(faults[0].Exception == all[1].Thrown && faults[1].Exception == all[2].Thrown);
                True(Throws<StanceException>(() => world.Get(entities[1], "odds")).InnerException == all[1].Thrown);
            }
        }
    }

    public static void AContextIsRefusedToAQueryAndAfterItsCall()
    {
        Context kept = default;
        var types = new Registry();
        types.Action("keep", (Context context) => kept = context).Query("meddle", (Context context) =>
        {
            context.Raise("go");
            return true;
        });
        using var world = new World(types);
        List<Notice> faults = Faults(world);
        world.Spawn(world.LoadText("""
            {"events": {"go": {}}, "global": {"update": "keep()", "transitions": [{"if": "meddle()", "do": []}]}}
            """));
        world.Tick(1);
        Says(faults.Single().Text, "a query or a getter changes nothing");
        Equal(Refusal(() => _ = kept.Dt), "bad-handle");
        Equal(Refusal(() => kept.Raise("go")), "bad-handle");
    }

    public static void AnObjectCountsAsItsNearestRegisteredClass()
    {
        var types = new Registry();
        types.Add<Archer>();
        types.Add<Enemy>();
        types.Add<Risky>();
        using var world = new World(types);
        Machine machine = world.LoadText("""
            {"entity": "Enemy",
              "computed": {"might": "power() + (self.as(Archer) == none ? 0 : self.as(Archer).arrows)"}}
            """);
        Equal(world.Get(world.Attach(machine, new Enemy()), "might"), 1);
        Entity sniper = world.Attach(machine, new Sniper());
        Equal(world.Get(sniper, "might"), 109);
        True(world.ObjectOf<Archer>(sniper) is Sniper && world.ObjectOf<Risky>(sniper) == null);
        Equal(Refusal(() => world.Attach(machine, new Risky())), "wrong-type");
        Says(Throws<ArgumentException>(() => world.Attach(machine, "text")).Message, "String has not been added");
        Says(Throws<StanceException>(() => world.Spawn(machine)).Message, "cannot make one");
    }

    public static void ATaskReportsThroughItsHandleOrIsCancelled()
    {
        using World world = WorldOf<Walker>();
        var walker = new Walker();
        Entity entity = world.Attach(world.LoadText("""
            {"entity": "Walker", "initial": "walking", "states": {"there": {}, "lost": {},
              "walking": {"task": "walk_to(3)", "transitions": [{"on": "$done", "to": "there"}, {"on": "$failed",
                "to": "lost"}]}}}
            """), walker);
        TaskHandle first = walker.Handle;
        Equal((walker.Goal, first.IsRunning, first.Entity), (3, true, entity));
        first.Succeed();
        world.Tick(1);
        Equal((world.CurrentState(entity), first.IsRunning, walker.Stops), ("there", false, 0));

        world.ChangeState(entity, "walking");
        world.ChangeState(entity, "there");
        world.ChangeState(entity, "walking");
        first.Fail();
        Equal((walker.Handle.IsRunning, walker.Stops), (true, 1));
        walker.Handle.Fail();
        world.Tick(1);
        Equal(world.CurrentState(entity), "lost");

        world.ChangeState(entity, "walking");
        world.Dispose();
        walker.Handle.Succeed();
        Equal((walker.Handle.IsRunning, walker.Stops), (false, 1));
    }

    public static void LambdasAreTasksByTheirShape()
    {
        var types = new Registry();
        var cancelled = new List<Walker?>();
        types.Add<Walker>()
            .Task<int>("count_to", (each, most) => ++each.Goal < most ? TaskResult.Running : TaskResult.Success)
            .Task("wait", (each, handle) => each.Handle = handle, cancelled.Add);
        using var world = new World(types);
        var walker = new Walker();
        Entity entity = world.Attach(world.LoadText("""
            {"entity": "Walker", "sequence": [{"task": "count_to(2)"}, {"task": "wait()"}]}
            """), walker);
        world.Tick(1);
        True(!walker.Handle.IsRunning);
        world.Tick(1);
        True(walker.Handle.IsRunning);
        world.Detach(entity);
        True(cancelled is [null]);
    }

    public static void AWrongRegistrationNamesTheMember()
    {
        Says(Throws<ArgumentException>(() => WorldOf<WithDate>()).Message,
            "WithDate's 'born': Definitions do not know the type DateTime");
        Says(Throws<ArgumentException>(() => WorldOf<WithOut>()).Message, "WithOut's 'find'");
        Says(Throws<ArgumentException>(() => WorldOf<WithAsync>()).Message, "take a TaskHandle");
        Says(Throws<ArgumentException>(() => WorldOf<WithShuffled>()).Message, "do not know the type Shuffled");
        var types = new Registry();
        TypeBuilder<Risky> risky = types.Add<Risky>().Field("steps", each => 1);
        Says(Throws<StanceException>(() => _ = new World(types)).Message, "'steps' is registered twice");
        Throws<InvalidOperationException>(() => risky.Action("late", each => { }));
    }

    public static void VerifySeesPastACosmeticAction()
    {
        var types = new Registry().Action("beep", () => { }, Promise.Deferred | Promise.Cosmetic);
        types.Add<Sparkler>();
        Says(types.Manifest(), "\"deferred\": true, \"cosmetic\": true");
        using var folder = new Folder();
        string machine = folder.Write(
            "m.json", """{"entity": "Sparkler", "global": {"update": ["beep()", "flash()"]}}""");
        Equal(RunStance("verify", "--types", folder.Write("types.json", types.Manifest()), machine).Status, 0);
    }

    public static void TheCommandLintsAndReplaysByTheManifest()
    {
        var types = new Registry();
        types.Add<Everything>();
        types.Add<Walker>();
        using var folder = new Folder();
        string manifest = folder.Write("types.json", types.Manifest());
        Says(types.Manifest(), """{"name": "share", "type": "float", "storage": "f32", "value": 0.5}""");
        string good = folder.Write("good.json", """
            {"entity": "Everything", "global": {"update": ["side = 'mid'", "marks += [six(1, 2, 3, 4, 5, big)]",
              "title = 'a'"]}}
            """);
        string task = folder.Write(
            "task.json", """{"entity": "Walker", "initial": "a", "states": {"a": {"task": "walk_to(1)"}}}""");
        Equal(RunStance("lint", "--types", manifest, good, task).Status, 0);
        var (status, output) = RunStance(
            "lint", "--types", manifest,
                folder.Write("bad.json", """{"entity": "Everything", "global": {"update": "max_hq = 1"}}"""));
        Equal(status, 1);
        Says(output, "did you mean 'max_hp'");

        using var world = new World(types);
        world.Spawn(world.Load(good));
        world.Record(folder.PathOf("run.replay"));
        world.Tick(1);
        world.Tick(1);
        world.FinishRecording();
        Equal(RunStance("replay", folder.PathOf("run.replay")).Status, 0);
    }

    public record struct Point(double X, double Y, double Z);

    public record struct Shuffled(float Y, float X);

    public class Everything
    {
        [Expose] public bool IsLit;
        [Expose] public sbyte Tiny;
        [Expose] public ushort MaxHP;
        [Expose] public long Big = 1L << 60;
        [Expose] public float Share = 0.5f;
        [Expose] public string? Title;
        [Expose] public Side Side;
        [Expose] public Entity Target;
        [Expose] public Ref<Everything> Friend;
        [Expose] public Vector2 At = new(1, 2);
        [Expose] public Point Aim = new(0, 1, 2);
        [Expose] public List<int> Marks = [1, 2];
        [Expose] public Vector2[] Route = [];
        [Expose] public Side[]? Sides;
        [Expose("fixed_at")] public readonly int Fixed = 5;
        [Expose] private int _hidden = 4;

        [Expose]
        private int Doubled
        {
            get => 2 * _hidden;
            set => _hidden = value / 2;
        }

        [Expose] public static int Six(int a, int b, int c, int d, int e, int f) => a + b + c + d + e + f;
    }

    [Expose(Local = true)]
    public class Risky
    {
        public Exception? Thrown;
        [Expose] public int Steps;

        [Expose] public int Odds => Thrown == null ? 1 : throw Thrown;

        [Expose] public void Risk(int much) => _ = Odds;
        [Expose] public void RiskWith(string what) => _ = Odds;
    }

    public class MuteException : Exception
    {
        public override string Message => Array.Empty<string>()[0];
    }

    [Expose(AttachOnly = true)]
    public class Enemy
    {
        [Expose] public virtual int Power() => 1;
    }

    public class Archer : Enemy
    {
        [Expose] public int Arrows { get; set; } = 9;
    }

    public class Sniper : Archer
    {
        public override int Power() => 100;
    }

    public class Walker
    {
        public TaskHandle Handle;
        public int Goal, Stops;

        [Expose(Cancel = nameof(Stop))]
        public void WalkTo(int goal, TaskHandle handle) => (Goal, Handle) = (goal, handle);

        private void Stop() => Stops++;
    }

    public class Sparkler
    {
        public double Lit;

        [Expose(Cosmetic = true)] public void Flash(Context context) => Lit += context.Dt;
    }

    public class WithDate
    {
        [Expose] public DateTime Born;
    }

    public class WithShuffled
    {
        [Expose] public Shuffled At;
    }

    public class WithOut
    {
        [Expose] public void Find(out int found) => found = 0;
    }

    public class WithAsync
    {
        [Expose] public async void Fetch() => await Task.Yield();
    }
}
