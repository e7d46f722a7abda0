using System.Reflection;

namespace Kasuri.Tests;

/// <summary>Runs every public method of the classes whose names end in "Tests".</summary>
internal static class Program
{
    private static int Main()
    {
        MethodInfo[] tests = [.. typeof(Program).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))];
        int failures = 0;
        foreach (MethodInfo test in tests)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException error)
            {
                Console.Error.WriteLine($"{test.Name}: {error.InnerException}");
                failures++;
            }
        }
        Console.WriteLine($"{tests.Length - failures} of {tests.Length} C# tests have passed.");
        return failures == 0 && tests.Length > 0 ? 0 : 1;
    }
}
