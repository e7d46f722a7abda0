namespace System.Runtime.CompilerServices;

/// <summary>Records need this type, and .NET Standard 2.1 does not have it.</summary>
internal static class IsExternalInit;
