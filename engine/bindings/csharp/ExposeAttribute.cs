using System;

namespace Stance
{
    /// <summary>
    /// Lets definitions use a field, a property or a method, by its name in snake_case. A method that returns nothing
    /// is an action. One that returns a TaskResult or takes a TaskHandle is a task. Any other is a query.
    /// On a class, an enum or an enum's member, it gives the name.
    /// </summary>
    [AttributeUsage(
        AttributeTargets.Class | AttributeTargets.Enum | AttributeTargets.Field | AttributeTargets.Property |
        AttributeTargets.Method,
        Inherited = false)]
    public sealed class ExposeAttribute : Attribute
    {
        public ExposeAttribute(string? name = null) => Name = name;

        public string? Name { get; }

        /// <summary>
        /// A promise that it changes only its own entity, and reads nothing that entities of its machine change. On a
        /// class, it holds for each member that does not say otherwise.
        /// </summary>
        public bool Local
        {
            get => LocalIfSaid ?? false;
            set => LocalIfSaid = value;
        }

        /// <summary>An action that can wait until the tick's phase ends, such as a sound.</summary>
        public bool Deferred { get; set; }

        /// <summary>
        /// An action that changes nothing that definitions read, and sends no event. `stance verify` sees past it.
        /// </summary>
        public bool Cosmetic { get; set; }

        /// <summary>A field or a property that is never set through Stance, and so not by a restore either.</summary>
        public bool ReadOnly { get; set; }

        /// <summary>For a task: the name of a method without parameters, to call if its state is left first.</summary>
        public string? Cancel { get; set; }

        /// <summary>For a class that must not be made with `new`, such as a MonoBehaviour.</summary>
        public bool AttachOnly { get; set; }

        internal bool? LocalIfSaid { get; private set; }
    }

    /// <summary>What Expose's Local, Deferred and Cosmetic say, for a lambda. Join two with `|`.</summary>
    [Flags]
    public enum Promise { None = 0, Local = 1, Deferred = 2, Cosmetic = 128 }
}
