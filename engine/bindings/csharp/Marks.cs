using System;
using System.Collections.Generic;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Stance
{
    /// <summary>Makes members of what a class has marked with Expose.</summary>
    internal sealed class Marks
    {
        private const BindingFlags AnyAccess = BindingFlags.Public | BindingFlags.NonPublic;
        private const BindingFlags Declared =
            AnyAccess | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

        private readonly Type _type;
        private readonly Codecs _codecs;

        private Marks(Type type, Codecs codecs) => (_type, _codecs) = (type, codecs);

        /// <summary>Those of `type` and its bases, up to but without `registeredBase`.</summary>
        public static IEnumerable<MemberPlan> MembersOf(Type type, Type? registeredBase)
        {
            // The order counts in a world's hash, and reflection promises none.
            return from owner in Lineage(type).TakeWhile(each => each != registeredBase).Reverse()
                   from member in owner.GetMembers(Declared).OrderBy(each => each.MetadataToken)
                   let mark = member.GetCustomAttribute<ExposeAttribute>()
                   where mark != null && member is not Type
                   select new MemberPlan(Names.Of(member), codecs => new Marks(type, codecs).MemberOf(member, mark));
        }

        /// <summary>Null unless all its fields are plain values that can be assigned.</summary>
        public static Action<object, object>? CopyOf(Type type)
        {
            FieldInfo[] fields = Lineage(type).SelectMany(FieldsOf).ToArray();
            if (!fields.All(each => !each.IsInitOnly && IsPlain(each.FieldType)))
            {
                return null;
            }
            var (to, from) = (Expression.Parameter(typeof(object)), Expression.Parameter(typeof(object)));
            IEnumerable<Expression> steps = fields.Select(each => Expression.Assign(
                Expression.Field(Expression.Convert(to, type), each),
                Expression.Field(Expression.Convert(from, type), each)));
            var copy = new Lazy<Action<object, object>>(
                () => Expression.Lambda<Action<object, object>>(
                    Expression.Block(typeof(void), steps), to, from).Compile());
            return (target, source) => copy.Value(target, source);
        }

        public static IEnumerable<Type> Lineage(Type type)
        {
            for (Type? next = type; next != null; next = next.BaseType)
            {
                yield return next;
            }
        }

        private static FieldInfo[] FieldsOf(Type type) => type.GetFields(Declared & ~BindingFlags.Static);

        private static bool IsPlain(Type type) =>
            type == typeof(string) ||
            (type.IsValueType && type != typeof(IntPtr) &&
             (type.IsPrimitive || FieldsOf(type).All(each => IsPlain(each.FieldType))));

        private Member MemberOf(MemberInfo member, ExposeAttribute mark)
        {
            bool isClassLocal = _type.GetCustomAttribute<ExposeAttribute>()?.Local ?? false;
            Flags flags = mark.Deferred ? Flags.Deferred : mark.LocalIfSaid ?? isClassLocal ? Flags.Local : 0;
            if (member is MethodInfo method)
            {
                return FunctionOf(method, mark, mark.Cosmetic ? flags | Flags.Cosmetic : flags);
            }
            if (mark.Deferred || mark.Cosmetic || mark.Cancel != null)
            {
                throw new ArgumentException("Only a method can be Deferred or Cosmetic, or have a Cancel.");
            }
            if (member is FieldInfo field)
            {
                return FieldOf(field, isWritable: !field.IsInitOnly && !field.IsLiteral && !mark.ReadOnly);
            }
            var property = (PropertyInfo)member;
            if (property.GetMethod == null || property.GetIndexParameters().Length > 0)
            {
                throw new ArgumentException("A property needs a getter, and no index.");
            }
            bool isStored = !property.GetMethod.IsStatic && !property.GetMethod.IsVirtual &&
                property.GetMethod.IsDefined(typeof(CompilerGeneratedAttribute));
            return Member.Property(
                isStored ? Flags.Stored : flags,
                PartOf(property.GetMethod),
                property.SetMethod == null || mark.ReadOnly ? null : PartOf(property.SetMethod));
        }

        /// <summary>
        /// Where an expression would be interpreted, reflection is quicker, though it boxes the value.
        /// </summary>
        private Member FieldOf(FieldInfo field, bool isWritable)
        {
            Codec codec = _codecs.Of(field.FieldType);
            Expression Place(Expression self) =>
                Expression.Field(field.IsStatic ? null : Expression.Convert(self, _type), field);
            long Get(object? self, Arguments words) => codec.GiveBoxed(field.GetValue(self));
            long Set(object? self, Arguments words)
            {
                field.SetValue(self, codec.TakeBoxed(words.At(0)));
                return 0;
            }
            Part Accessor(Codec? result, Codec[] parameters, Use use, Body reflecting) =>
                RuntimeFeature.IsDynamicCodeCompiled
                    ? new Part(result, parameters, use)
                    : new Part(result, parameters, use, _ => reflecting);

            Use assign = (self, values) => Expression.Assign(Place(self), values[0]);
            return Member.Property(
                field.IsStatic ? 0 : Flags.Stored, // One that is static is shared, whatever its class promises.
                Accessor(codec, Array.Empty<Codec>(), (self, _) => Place(self), Get),
                isWritable ? Accessor(null, new[] { codec }, assign, Set) : null);
        }

        private Member FunctionOf(MethodInfo method, ExposeAttribute mark, Flags flags)
        {
            if (method.ContainsGenericParameters || method.IsDefined(typeof(AsyncStateMachineAttribute)))
            {
                throw new ArgumentException(
                    "It cannot be generic or async. For a job that takes time, take a TaskHandle.");
            }
            Part part = PartOf(method);
            if (method.ReturnType != typeof(TaskResult) && (part.Flags & Flags.Reports) == 0)
            {
                return mark.Cancel == null
                    ? Member.Function(flags, part)
                    : throw new ArgumentException(
                        "Only a task has a Cancel. Return a TaskResult, or take a TaskHandle.");
            }
            if (method.ReturnType != typeof(TaskResult) && method.ReturnType != typeof(void))
            {
                throw new ArgumentException("A task returns a TaskResult, or nothing.");
            }
            Part? cancel = null;
            if (mark.Cancel != null)
            {
                MethodInfo? named = method.DeclaringType.GetMethod(
                    mark.Cancel, AnyAccess | BindingFlags.Instance, null, Type.EmptyTypes, null);
                Body body = named?.ReturnType == typeof(void)
                    ? PartOf(named).Body
                    : throw new ArgumentException($"Its class has no method `void {mark.Cancel}()`.");
                cancel = Parts.Action0<object?>(_codecs, self => _ = self != null ? body(self, default) : 0);
            }
            return Member.Task(flags, part, cancel);
        }

        /// <summary>
        /// A compiled expression inlines the method. Where it would be interpreted, a delegate is quicker.
        /// </summary>
        private Part PartOf(MethodInfo method)
        {
            Type[] parameters = method.GetParameters().Select(each => each.ParameterType).ToArray();
            if (RuntimeFeature.IsDynamicCodeCompiled || method.IsStatic || parameters.Length > Parts.MostParameters)
            {
                return Compile(method.ReturnType, parameters,
                    (self, given) => Expression.Call(method.IsStatic ? null : self, method, given));
            }
            bool isQuery = method.ReturnType != typeof(void);
            Type[] passed = isQuery ? parameters.Append(method.ReturnType).ToArray() : parameters;
            Array.ForEach(passed, each => _codecs.Of(each));
            MethodInfo maker = typeof(Parts).GetMethod($"{(isQuery ? "Query" : "Action")}{parameters.Length}")
                .MakeGenericMethod(passed.Prepend(method.DeclaringType).ToArray());
            Delegate call = method.CreateDelegate(maker.GetParameters()[1].ParameterType);
            return (Part)maker.Invoke(
                null, BindingFlags.DoNotWrapExceptions, null, new object[] { _codecs, call }, null);
        }

        // A cast to the object's own class is quicker than one to the base that has the member.
        private Part Compile(Type returned, Type[] parameters, Use use) => new Part(
            returned != typeof(void) ? _codecs.Of(returned) : null,
            parameters.Select(_codecs.Of).ToArray(),
            (self, values) => use(Expression.Convert(self, _type), values));
    }
}
