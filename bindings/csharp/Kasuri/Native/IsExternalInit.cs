namespace System.Runtime.CompilerServices;

/// <summary>Records need this, and .NET Standard 2.1 lacks it.</summary>
internal static class IsExternalInit;
