using System;
using System.Collections.Generic;
using System.Reflection;

namespace Stance
{
    /// <summary>
    /// The C# types that definitions may name. Any number of worlds, on any threads, can share one. The first world or
    /// manifest freezes it, and throws if something in it is wrong.
    /// </summary>
    public sealed class Registry
    {
        private readonly List<ClassPlan> _classes = new List<ClassPlan> { new ClassPlan(typeof(object), null) };
        private readonly Dictionary<Type, string> _enumNames = new Dictionary<Type, string>();
        private readonly TypeBuilder<object> _global;
        private readonly Lazy<FrozenTypes> _frozen;

        public Registry()
        {
            _global = new TypeBuilder<object>(this, _classes[0]);
            _frozen = new Lazy<FrozenTypes>(() => new FrozenTypes(_classes, _enumNames));
        }

        internal FrozenTypes Frozen => _frozen.Value;

        /// <summary>
        /// Adds a class with the members that it marks with Expose. If one of its bases is added too, it has all that
        /// is registered for that, and counts as one.
        /// </summary>
        public TypeBuilder<T> Add<T>(string? name = null) where T : class
        {
            RequireOpen();
            Type type = typeof(T);
            if (type.IsInterface || _classes.Exists(each => each.Type == type))
            {
                throw new ArgumentException($"{type.Name} is an interface, or has been added already.");
            }
            ExposeAttribute? mark = type.GetCustomAttribute<ExposeAttribute>();
            var plan = new ClassPlan(type, name ?? mark?.Name ?? type.Name) { Copy = Marks.CopyOf(type) };
            if (!type.IsAbstract && mark?.AttachOnly != true && type.GetConstructor(Type.EmptyTypes) is { } constructor)
            {
                plan.Make = () => constructor.Invoke(BindingFlags.DoNotWrapExceptions, null, null, null);
            }
            _classes.Add(plan);
            return new TypeBuilder<T>(this, plan);
        }

        /// <summary>
        /// An enum that a member uses is added by itself. This is for one that none uses, or to name it.
        /// </summary>
        public Registry AddEnum<T>(string? name = null) where T : struct, Enum
        {
            RequireOpen();
            _enumNames[typeof(T)] = name ?? Names.Of(typeof(T));
            return this;
        }

        /// <summary>This, Action and Query are for every machine, also one without an `entity` type.</summary>
        public Registry Property<TValue>(
            string name, Func<TValue> get, Action<TValue>? set = null, Promise promise = default) =>
            After(_global.Property(name, _ => get(), set != null ? (_, value) => set(value) : null, promise));

        public Registry Action(string name, Action action, Promise promise = default) =>
            After(_global.Action(name, (object _) => action(), promise));
        public Registry Action<T1>(string name, Action<T1> action, Promise promise = default) =>
            After(_global.Action(name, (object _, T1 a) => action(a), promise));
        public Registry Action<T1, T2>(string name, Action<T1, T2> action, Promise promise = default) =>
            After(_global.Action(name, (object _, T1 a, T2 b) => action(a, b), promise));
        public Registry Action<T1, T2, T3>(string name, Action<T1, T2, T3> action, Promise promise = default) =>
            After(_global.Action(name, (object _, T1 a, T2 b, T3 c) => action(a, b, c), promise));
        public Registry Action<T1, T2, T3, T4>(string name, Action<T1, T2, T3, T4> action, Promise promise = default) =>
            After(_global.Action(name, (object _, T1 a, T2 b, T3 c, T4 d) => action(a, b, c, d), promise));

        public Registry Query<TResult>(string name, Func<TResult> query, Promise promise = default) =>
            After(_global.Query(name, (object _) => query(), promise));
        public Registry Query<T1, TResult>(string name, Func<T1, TResult> query, Promise promise = default) =>
            After(_global.Query(name, (object _, T1 a) => query(a), promise));
        public Registry Query<T1, T2, TResult>(string name, Func<T1, T2, TResult> query, Promise promise = default) =>
            After(_global.Query(name, (object _, T1 a, T2 b) => query(a, b), promise));
        public Registry Query<T1, T2, T3, TResult>(
            string name, Func<T1, T2, T3, TResult> query, Promise promise = default) =>
            After(_global.Query(name, (object _, T1 a, T2 b, T3 c) => query(a, b, c), promise));
        public Registry Query<T1, T2, T3, T4, TResult>(
            string name, Func<T1, T2, T3, T4, TResult> query, Promise promise = default) =>
            After(_global.Query(name, (object _, T1 a, T2 b, T3 c, T4 d) => query(a, b, c, d), promise));

        /// <summary>
        /// The types as JSON, for `stance lint --types` and the editors. It makes one object of each class that the
        /// world can make, to learn its fields' first values.
        /// </summary>
        public unsafe string Manifest()
        {
            using Visit visit = new Host(Frozen, null).Enter();
            IntPtr registry = Frozen.Register(visit);
            try
            {
                visit.Check(Native.stance_manifest(registry, out byte* json));
                return Text.Of(json);
            }
            finally
            {
                Native.stance_registry_destroy(registry);
            }
        }

        internal void RequireOpen()
        {
            if (_frozen.IsValueCreated)
            {
                throw new InvalidOperationException("A world or a manifest already uses the registry.");
            }
        }

        private Registry After(TypeBuilder<object> _) => this;
    }
}
