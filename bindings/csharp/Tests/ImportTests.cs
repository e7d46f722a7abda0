using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Kasuri.Tests;

internal static unsafe class ImportTests
{
    private const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic;
    private static readonly Assembly Library = typeof(World).Assembly;
    private static readonly MethodInfo[] Imports = Library.GetType("Kasuri.Native.Imports")!.GetMethods(Any | BindingFlags.Static);

    public static void EachPublicStructHasTheLayoutOfItsImport()
    {
        // These structs are copied field by field, not cast.
        Type[] others = [typeof(Shape), typeof(Collider), typeof(Moved), typeof(Bullets), typeof(Filter), typeof(Body), typeof(QueryFilter), typeof(Obstacles), typeof(Laser)];
        int count = 0;
        foreach (Type own in Library.GetExportedTypes().Where(type => type.IsValueType).Except(others))
        {
            if (Library.GetType($"Kasuri.Native.Kasuri{own.Name}") is Type imported && !own.IsEnum)
            {
                Equal($"{own.Name}: {string.Join(' ', Numbers(own))}", $"{own.Name}: {string.Join(' ', Numbers(imported))}");
                count++;
            }
        }
        That(count >= 25, $"only {count} were compared");
    }

    public static void ResultsCanGainMembers()
    {
        Type[] results =
        [
            typeof(Gap),
            typeof(Contact),
            typeof(Impact),
            typeof(BeamPlace),
            typeof(Pair),
            typeof(PairImpact),
            typeof(Hit),
            typeof(Nearest),
            typeof(BulletHit),
            typeof(ShotHit),
            typeof(Approach),
            typeof(Obstacle),
            typeof(WallHit),
            typeof(BulletWallHit),
            typeof(PairContact),
            typeof(ObstacleHit),
            typeof(BulletObstacleHit),
            typeof(NearestObstacle),
            typeof(ObstacleLine),
            typeof(ObstaclePolygon),
            typeof(Touch),
            typeof(Moved),
            typeof(Problem),
            typeof(Isometric),
            typeof(Movement),
            typeof(SolidMovement),
            typeof(Crush),
            typeof(BodyState),
            typeof(BodyPair),
            typeof(WallPair),
            typeof(Line),
            typeof(AgentHit),
            typeof(NearestAgent),
            typeof(FlowSample),
        ];
        foreach (Type type in results)
        {
            That(type.GetConstructors().Length == 0 && type.GetMethod("Deconstruct") is null && !type.GetProperties().Any(own => own.CanWrite), type.Name);
        }
    }

    /// <summary>Default values are compiled into the game, so a later version could not change them.</summary>
    public static void OptionalParametersDefaultToNullOrZero()
    {
        foreach (MethodBase call in Library.GetExportedTypes().SelectMany(type => type.GetMembers()).OfType<MethodBase>())
        {
            That(call.DeclaringType!.Assembly != Library || call.GetParameters().All(own => !own.HasDefaultValue || own.DefaultValue is null), $"{call}");
        }
    }

    public static void EveryImportIsUsed()
    {
        const byte CallOpcode = 0x28;
        const BindingFlags Declared = Any | BindingFlags.Static | BindingFlags.Instance | BindingFlags.DeclaredOnly;
        // Shifts need no native call, and an output shape's polygon or beam is adopted and frees itself.
        string[] replaced = ["kasuri_agent_slot", "kasuri_cell_chunk", "kasuri_handle_index", "kasuri_shape_free"];
        byte[] code = [.. Library.GetTypes().SelectMany(type => type.GetMembers(Declared)).OfType<MethodBase>()
            .SelectMany(method => method.GetMethodBody()?.GetILAsByteArray() ?? [])];
        bool IsCalled(MethodInfo import) => code.AsSpan().IndexOf<byte>([CallOpcode, .. BitConverter.GetBytes(import.MetadataToken)]) >= 0;
        static bool ConstructsAValue(MethodInfo import) =>
            import.ReturnType.Name is "KasuriShape" or "KasuriFilter" or "KasuriQueryFilter" || import.Name is "kasuri_vec2" or "kasuri_cell";
        Same<string>([.. Imports.Where(import => !IsCalled(import) && !ConstructsAValue(import)).Select(import => import.Name).Order(StringComparer.Ordinal)], replaced);
    }

    public static void AStatusHasADescription() => That(KasuriException.Describe(Status.Stale).Contains("stale"), KasuriException.Describe(Status.Stale));

    public static void EveryCallRejectsNull()
    {
        That(Imports.Length > 200);
        foreach (MethodInfo call in Imports)
        {
            object? Zero(ParameterInfo parameter) =>
                parameter.ParameterType.IsPointer ? Pointer.Box(null, parameter.ParameterType) : Activator.CreateInstance(parameter.ParameterType);
            object? result = call.Invoke(null, [.. call.GetParameters().Select(Zero)]);
            That(result is not Enum status || status.ToString() is "NullPointer" or "Stale", $"{call.Name} gave {result}");
        }
    }

    /// <summary>The size of each number in a struct, in order, with an `f` for a float.</summary>
    private static IEnumerable<string> Numbers(Type type) =>
        type == typeof(float) ? ["f"]
        : type == typeof(bool) ? ["1"]
        : type.IsPrimitive ? [$"{Marshal.SizeOf(type)}"]
        : type.GetFields(Any | BindingFlags.Instance).OrderBy(field => field.MetadataToken).SelectMany(Numbers);

    private static IEnumerable<string> Numbers(FieldInfo field) =>
        Enumerable.Repeat(field.FieldType, field.GetCustomAttribute<FixedBufferAttribute>()?.Length ?? 1).SelectMany(Numbers);
}
