// A walk through a sealed dungeon: Walk samples/crypt.kseal samples/crypt.key

using System;
using System.Numerics;
using Kasuri;

internal static class Walk
{
    private static int Main(string[] arguments)
    {
        if (arguments.Length != 2)
        {
            Console.Error.WriteLine("usage: Walk MAP KEY");
            return 1;
        }
        try
        {
            Play(arguments[0], Key.Load(arguments[1]));
            return 0;
        }
        catch (KasuriException error)
        {
            Console.Error.WriteLine(error.Message);
            return 1;
        }
    }

    private static void Play(string path, Key key)
    {
        // The hero is exactly as wide as a corridor, and finds each door by sliding along the wall.
        using (Dungeon dungeon = Dungeon.Load(path, key))
        using (TileMap walls = dungeon.ToTileMap())
        using (var hero = new Mover(new Aabb(new Vector2(-8), new Vector2(8)), dungeon.FindObject("start").Position))
        {
            foreach (Vector2 stick in new[] { new Vector2(2, -0.25f), new Vector2(2, 0.25f) })
            {
                for (int frame = 0; frame < 180; frame++)
                {
                    hero.Slide(walls, stick);
                }
                Cell cell = walls.CellAt(hero.Position);
                Console.WriteLine($"The hero is in cell {cell.X}, {cell.Y}.");
            }
        }
    }
}
