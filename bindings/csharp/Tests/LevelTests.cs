using System.Text;

namespace Kasuri.Tests;

internal static class LevelTests
{
    private const string Cellar = """
        <dungeon version="1">
          <tile symbol="~" name="water" form="full" blocks="1"><property name="depth" value="3"/></tile>
          <grid><row>~.#</row></grid>
          <spawn name="start" cell="1 0"/>
          <trigger name="exit"><circle center="24 8" radius="4"/></trigger>
        </dungeon>
        """;

    public static void LevelsAreListedStreamedAndRolledBack()
    {
        using Levels levels = Town().Levels("town.ldtk");
        LevelInfo well = levels.List[levels.IndexOf("id-Well")];
        Equal((levels.List.Count, levels.IndexOf("Moon")), (3, -1));
        Equal((well.Name, well.Iid, well.World, well.Depth, well.Bounds), ("Well", "id-Well", "Town", -1, new Aabb(At(32, 0), At(64, 16))));
        Same<int>([.. levels.List[1].Neighbours], 0, 2);
        Fails(Status.NotFound, "no level 3", () => levels.Load(3));

        using TileMap map = new(At(16, 16)), savedMap = new(At(16, 16));
        using Placements placements = new(), saved = new();
        using Dungeon hall = levels.Load(0);
        PlacementId id = placements.Add(map, hall, levels.List[0].Position);
        using Placements loaded = Placements.FromBytes(placements.ToBytes());
        saved.CopyFrom(loaded);
        savedMap.CopyFrom(map);
        That(placements.Remove(map, id) && !placements.Remove(map, id));
        That(map[-2, 0] == Tile.Empty && savedMap[-2, 0] != Tile.Empty);
        That(saved.Remove(savedMap, id) && savedMap[-2, 0] == Tile.Empty);
    }

    public static void ALoaderReportsOrRequiresItsLevel()
    {
        Loader loader = Town();
        using Dungeon first = loader.Load("town.ldtk"), cellar = Parse(Cellar);
        That(first.SourceLevel() is { Name: "Hall", World: "Town", Index: 0, Count: 3, IsAmbiguous: true } && cellar.SourceLevel() is null);
        loader.RequireLevel = true;
        Fails(Status.NeedsLevel, "\"Well\"", () => loader.Load("town.ldtk"));
        loader.Level = "Yard";
        using Dungeon yard = loader.Load("town.ldtk");
        That(yard.SourceLevel() is { Index: 1, IsAmbiguous: false });
    }

    public static void ASpaceGetsTriggersAndTileDefinitions()
    {
        using Dungeon cellar = Parse(Cellar);
        using Space space = cellar.ToSpace();
        using var placements = new Placements(upon: cellar);
        var sensors = new Results<Handle>();
        PlacementId id = placements.Add(space.Walls, cellar, At(160, 0));
        placements.Sensors(id, sensors);
        Same(sensors, sensor => (space.GetPosition(sensor), space.GetState(sensor).User), (At(160, 0), 1L));
        That(placements.TryFindTile("water", out Tile water) && !placements.TryFindTile("lava", out _));
        Equal((space.Walls[0, 0], space.Walls[10, 0], space.Count), (water, water, 2));
        TileDef def = placements.Definition(water)!;
        Equal((def.Name, def.Symbol, def.Blocks, def.Properties["depth"]), ("water", "~", Mask.Of(1), "3"));
        That(placements.Definition(new Tile(9)) is null && placements.Remove(space.Walls, id) && space.Count == 1);
    }

    public static void AnIsometricMapHasAProjection()
    {
        using Dungeon cellar = Parse(Cellar);
        using Dungeon map = Parse("<map orientation='isometric' width='3' height='2' tilewidth='48' tileheight='24'><objectgroup name='collision'/></map>");
        Isometric view = map.Isometric!.Value;
        Equal((view.TileSize, view.Origin, cellar.Isometric.HasValue), (At(48, 24), At(48, 0), false));
        Equal((view.ToScreen(At(60, 12)), view.ToWorld(At(96, 36))), (At(96, 36), At(60, 12)));
    }

    public static void ShapesCanBeOneWay()
    {
        Shape ramp = Shape.Segment(At(0, 16), At(16, 0));
        using var map = new TileMap(At(16, 16));
        foreach (TileKind kind in new TileKind[] { new(TileForm.OneWayMinY, ramp), new(ramp) { OneWayTowards = At(1, 1) } })
        {
            map[0, 0] = map.Define(kind);
            That(!map.Ray(At(8, 24), At(0, -32), Mask.All, out _));
            That(map.Ray(At(8, -8), At(0, 32), Mask.All, out WallHit hit) && hit.Point == At(8, 8));
        }
    }

    private static Dungeon Parse(string text) => Dungeon.FromBytes(Encoding.UTF8.GetBytes(text));

    private static Loader Town()
    {
        static string Level(string name, int x, int depth) => $$"""
            {"identifier":"{{name}}","iid":"id-{{name}}","worldX":{{x}},"worldY":0,"worldDepth":{{depth}},"pxWid":32,"pxHei":16,
             "layerInstances":[{"__identifier":"Collision","__type":"IntGrid","__gridSize":16,"__cWid":2,"__cHei":1,"intGridCsv":[1,0]}]}
            """;
        string levels = string.Join(',', Level("Hall", -32, 0), Level("Yard", 0, 0), Level("Well", 32, -1));
        string project = $$"""{"defs":{},"worlds":[{"identifier":"Town","worldLayout":"Free","levels":[{{levels}}]}]}""";
        return new Loader { Files = { ["town.ldtk"] = Encoding.UTF8.GetBytes(project) } };
    }
}
