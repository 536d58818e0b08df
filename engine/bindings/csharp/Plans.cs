using System;
using System.Collections.Generic;

namespace Stance
{
    /// <summary>A member as it was added. It is made once all is added, so that the order does not matter.</summary>
    internal sealed class MemberPlan
    {
        public MemberPlan(string name, Func<Codecs, Member> make) => (Name, Make) = (name, make);

        public string Name { get; }
        public Func<Codecs, Member> Make { get; }
    }

    internal sealed class ClassPlan
    {
        public ClassPlan(Type type, string? name) => (Type, Name) = (type, name);

        public Type Type { get; }
        /// <summary>Null for what belongs to the whole registry.</summary>
        public string? Name { get; }
        public List<MemberPlan> Members { get; } = new List<MemberPlan>();
        public Func<object>? Make { get; set; }
        public Action<object, object>? Copy { get; set; }
    }

    internal sealed class Member
    {
        private Member(Shape shape, Flags flags, params Part?[] parts) => (Is, Flags, Parts) = (shape, flags, parts);

        public enum Shape { Property, Function, Task }

        public Shape Is { get; }
        public Flags Flags { get; }
        /// <summary>In the order of the C struct's callbacks.</summary>
        public Part?[] Parts { get; }

        public static Member Property(Flags flags, Part getter, Part? setter) =>
            new Member(Shape.Property, flags | getter.Result!.Flags, getter, setter);

        public static Member Function(Flags flags, Part call)
        {
            bool onlyReads = call.Result != null || (flags & Flags.Cosmetic) != 0; // Its Context.
            return new Member(Shape.Function, flags | (onlyReads ? call.Flags & ~Flags.Sends : call.Flags), call);
        }

        /// <summary>One that takes the handle starts the task. Any other is stepped.</summary>
        public static Member Task(Flags flags, Part call, Part? cancel) => (call.Flags & Flags.Reports) != 0
            ? new Member(Shape.Task, flags | call.Flags, call, null, cancel)
            : new Member(Shape.Task, flags | call.Flags, null, call, cancel);
    }
}
