// The frames of frames.rs, called through the NuGet package.

using System.Diagnostics;
using System.Numerics;
using Kasuri;

const int BulletCount = 100_000, Circles = 10_000, Frames = 300;
uint rngState = 1;
var clock = new Stopwatch();

Shot[] bullets = [.. Enumerable.Range(0, BulletCount).Select(_ =>
{
    (Vector2 position, Vector2 velocity) = (Point(1920, 1080), Point(8, 8));
    return new Shot { Position = position, Previous = position - velocity, Velocity = velocity, Radius = 2 + Below(6) };
})];
float[] x = [.. bullets.Select(b => b.Position.X)], y = [.. bullets.Select(b => b.Position.Y)], radius = [.. bullets.Select(b => b.Radius)];
using var scanner = new Scanner();
var scanned = new Scanned();
Report("scan/columns", frame => Scan(frame, Bullets.Round(new Positions(x, y), radius)));
Report("scan/structs", frame => Scan(frame, Structs()));
Report("scan/swept-structs", frame => Scan(frame, Structs().SweptFrom(bullets.Field((ref Shot b) => ref b.Previous))));

using var world = new World();
var pairs = new Results<Pair>();
Vector2[] positions = [.. Enumerable.Range(0, Circles).Select(_ => Point(1414, 1414))];
Handle[] handles = [.. positions.Select(_ => world.Insert(new Circle(default, 4)))];
Report("pairs", _ => Pairs(() => world.SetPositions(handles, positions)));
Report("pairs/one-by-one", _ => Pairs(() =>
{
    for (int index = 0; index < Circles; index++)
    {
        world.SetPosition(handles[index], positions[index]);
    }
}));

float Below(float limit)
{
    rngState = (rngState * 1664525) + 1013904223;
    return (rngState >> 8) / 16777216f * limit;
}

Vector2 Point(float width, float height) => new(Below(width), Below(height));

Bullets Structs() => Bullets.Round(bullets.Field((ref Shot b) => ref b.Position), bullets.Field((ref Shot b) => ref b.Radius));

int Scan(int frame, Bullets list)
{
    scanner.Scan(new Circle(new(800 + frame, 540), 2), 22, list, scanned);
    return scanned.Hits.Count + scanned.Grazes.Count;
}

int Pairs(Action move)
{
    foreach (ref Vector2 position in positions.AsSpan())
    {
        position += Point(4, 4) - new Vector2(2);
    }
    clock.Restart();
    move();
    world.Pairs(pairs);
    return pairs.Count;
}

void Report(string name, Func<int, int> frame)
{
    (long[] ticks, long results) = (new long[Frames], 0);
    for (int number = 0; number < Frames; number++)
    {
        clock.Restart();
        results += frame(number);
        ticks[number] = clock.ElapsedTicks;
    }
    Array.Sort(ticks);
    Console.WriteLine($"{name} {ticks[Frames / 2] * 1_000_000_000 / Stopwatch.Frequency} {results}");
}

internal struct Shot
{
    public Vector2 Position, Previous, Velocity;
    public float Radius;
}
