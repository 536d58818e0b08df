using System;

// C fills in the structs that it gives, and the rest are zero where they are not set.
#pragma warning disable CS0649

namespace Stance
{
    internal enum Status { Ok, BadArgument, BadHandle, Refused, Failed }

    [Flags]
    internal enum Flags : uint
    {
        Local = 1, Deferred = 2, Sends = 4, Reports = 8, Stored = 16, Unsigned = 32, Cosmetic = 128,
    }

    /// <summary>
    /// A stance_value. As one <i>word</i>, a bool, a number or a ref is its bits, and any other value its address.
    /// </summary>
    internal unsafe struct NativeValue
    {
        public ValueKind Kind;
        public long First, Second, Third;

        public static NativeValue Of(ValueKind kind, long word) =>
            kind < ValueKind.String ? new NativeValue { Kind = kind, First = word } : *(NativeValue*)word;

        public static long WordOf(NativeValue* value) =>
            value->Kind == ValueKind.Bool ? *(byte*)&value->First
            : value->Kind < ValueKind.String ? value->First
            : (long)value;

        /// <summary>A string or a list.</summary>
        public static NativeValue Of(ValueKind kind, void* data, int size)
        {
            var value = new NativeValue { Kind = kind };
            ((void**)&value.First)[0] = data;
            ((nint*)&value.First)[1] = size;
            return value;
        }

        public static void* DataOf(NativeValue* value) => ((void**)&value->First)[0];

        public static int SizeOf(NativeValue* value) => checked((int)((nint*)&value->First)[1]);
    }

    // The structs of stance/stance.h, member for member.
    internal static unsafe partial class Native
    {
        public struct Diagnostic
        {
            public byte* Code, Message, Help, File;
            public int Line, Column;
        }

        public struct NamedValue
        {
            public byte* Name;
            public NativeValue Value;
        }

        public struct EnumMember
        {
            public byte* Name;
            public long Value;
        }

        public struct Type
        {
            public nint StructSize;
            public byte* Name, Base;
            public nint Size, Alignment, Create, Destroy, Copy, User;
        }

        public struct Property
        {
            public nint StructSize;
            public byte* Name, Type;
            public nint Get, Set, User;
            public Flags Flags;
            public int Width;
        }

        public struct Function
        {
            public nint StructSize;
            public byte* Name, Parameters, Result;
            public nint Call, User;
            public ulong Flags;
        }

        public struct TaskType
        {
            public nint StructSize;
            public byte* Name, Parameters;
            public nint Start, Step, Cancel, User;
            public ulong Flags;
        }

        public struct Task
        {
            public ulong Entity, Serial;
        }

        public struct WorldOptions
        {
            public nint StructSize;
            public ulong Seed;
            public nint Load, User, MaxEntities, MaxMessages, MaxListItems;
            public Driver Driver;
            public uint Identity;
        }

        public struct LoadOptions
        {
            public nint StructSize;
            public NamedValue* Constants;
            public nint ConstantCount;
        }

        public struct EntityOptions
        {
            public nint StructSize;
            public byte* Name, Type;
            public NamedValue* Set;
            public nint SetCount;
            public ulong Waits;
        }

        public struct Notice
        {
            public Notices Kind;
            public LogLevel Level;
            public ulong Entity, Sender, Machine;
            public byte* Text;
            public nint TextSize;
            public byte* File;
            public int Line;
        }

        public struct ObserverType
        {
            public nint StructSize, Notify, User;
            public Notices Kinds;
            public LogLevel LeastLevel;
            public ulong Only;
        }

        public struct SaveOptions
        {
            public nint StructSize, Key, Find, User;
        }
    }
}
