namespace Kasuri.Tests;

internal static class DungeonTests
{
    public static void ASealedDungeonRoundTrips()
    {
        using var drawn = new Dungeon(new Area(0, 0, 5, 3), At(16, 16));
        using var polygon = new Polygon([At(0, 0), At(8, 0), At(0, 8)]);
        Tile moss = drawn.Define('苔', new TileKind(TileForm.Floor), "moss");
        (drawn[1, 1], drawn[3, 1]) = (Dungeon.Corridor, moss);
        drawn.SetProperty("title", "<a & b>");
        drawn.Add(new Room(default));
        drawn.Add(new Room(new Area(1, 1, 3, 1)) { Name = "hall", Properties = { ["dark"] = "" } });
        drawn.RemoveRoom(0);
        drawn.Add(new MapObject(Role.Spawn, Shape.Point(At(8, 8))));
        drawn.Add(new MapObject(Role.Wall, polygon, Shape.Point(At(20, 8))) { Name = "岩", Class = "rock", Id = "7", Group = "g", Properties = { ["hp"] = "3", ["at"] = "x" } });
        Throws<ArgumentException>(() => drawn.Add(new MapObject(Role.Other, polygon) { Class = "a\0b" }));
        Equal((drawn.Objects().Length, drawn.Check()[^1].Kind, drawn.Check()[^1].Position), (2, ProblemKind.InWall, At(8, 8)));
        drawn.RemoveObject(0);

        string folder = Directory.CreateTempSubdirectory("迷宮").FullName;
        Key.Generate().SaveNew($"{folder}/a.key");
        Key key = new(Key.Load($"{folder}/a.key").ToBytes());
        drawn.SaveSealed($"{folder}/a.kseal", key);
        drawn.Save($"{folder}/a.xml");
        Fails(Status.NeedsKey, "迷宮", () => Dungeon.Load($"{folder}/a.kseal"));
        Fails(Status.WrongKey, "key", () => Dungeon.Load($"{folder}/a.kseal", Key.Parse(new string('a', 64))));
        using Dungeon dungeon = Dungeon.FromBytes(key.Seal(key.Unseal(File.ReadAllBytes($"{folder}/a.kseal"))), key);
        Equal(dungeon.ToText(), File.ReadAllText($"{folder}/a.xml"));
        Directory.Delete(folder, true);

        MapObject rock = dungeon.FindObject("岩");
        Equal((rock.Role, rock.Class, rock.Id, rock.Group, rock.Position, rock.Shapes[0].Kind), (Role.Wall, "rock", "7", "g", At(10, 4), ShapeKind.Polygon));
        Equal((rock.Properties["hp"], rock.Properties.Count, dungeon.Properties()["title"]), ("3", 2, "<a & b>"));
        Equal((dungeon.Rooms()[0].Name, dungeon.Rooms()[0].Area.Width, dungeon.Rooms()[0].Properties["dark"]), ("hall", 3, ""));
        Equal((dungeon.FindTile("moss"), dungeon.Tiles()[3].Symbol, dungeon.Tiles()[3].Form, dungeon.Warnings().Length), (moss, "苔", TileForm.Floor, 0));
        Equal((dungeon.ToText(MapFormat.Rows), dungeon.Check()[0].Cells), ("#####\n#+#.#\n#####\n", 1L));
        Fails(Status.NotFound, "exit", () => dungeon.FindObject("exit"));
        That(dungeon.TryFindObject("岩", out MapObject? found) && found.Bounds == new Aabb(At(0, 0), At(20, 8)));
        That(dungeon.TryFindTile("moss", out Tile tile) && tile == moss);
        That(!dungeon.TryFindObject("exit", out found) && found is null && !dungeon.TryFindTile("lava", out tile) && tile == default);
        Fails(Status.NullPointer, "name", () => dungeon.TryFindTile(null!, out _));
    }

    public static void ImportUsesWallRulesAndInMemoryFiles()
    {
        byte[] map = [.. """
            <map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
            <tileset firstgid="1" source="../a.tsx"/><layer name="a" width="2" height="1"><data encoding="csv">2,1</data></layer></map>
            """u8];
        byte[] set = [.. """<tileset name="a" tilewidth="8" tileheight="8"><tile id="0" class="rock"/></tileset>"""u8];
        using Dungeon dungeon = new Loader { Walls = { "class:rock" }, Files = { ["maps/a.tmx"] = map, ["a.tsx"] = set } }.Load("maps/a.tmx");
        Equal((dungeon.ToText(MapFormat.Rows), dungeon.TileSize), (".#\n", At(8, 8)));
        byte[] project = [.. """{"propertyTypes":[{"name":"rock","members":[{"name":"firm","type":"bool","value":true}]}]}"""u8];
        var loader = new Loader { Floor = { "property:firm" }, Project = "p", Files = { ["maps/a.tmx"] = map, ["a.tsx"] = set, ["p"] = project } };
        using Dungeon inverse = loader.Load("maps/a.tmx");
        Equal(inverse.ToText(MapFormat.Rows), "#.\n");
        Fails(Status.NeedsRule, "layer:a", () => Dungeon.FromBytes(map));
        KasuriException error = Throws<KasuriException>(() => Dungeon.FromBytes("##\n#?\n"u8));
        Equal((error.Line, error.Column), (2, 2));
    }

    public static void GeneratorsUseTheirSettings()
    {
        var rooms = new Rooms { MinRoomSize = 6, MaxRoomSize = 6, CorridorWidth = 2, Loops = 0, TileSize = At(8, 4) };
        using Dungeon dungeon = rooms.Generate(7, 48, 32), caves = new Caves { Openness = 1 }.Generate(7, 40, 30), kept = Dungeon.Chunked(At(8, 4));
        That(dungeon.Rooms().All(room => room.Area is { Width: 6, Height: 6 }) && dungeon.TileSize == At(8, 4));
        Equal((dungeon.IsChunked, kept.IsChunked, dungeon.CellAt(At(24, -1)), dungeon.CenterOf(new Cell(3, -1))), (false, true, new Cell(3, -1), At(28, -2)));
        dungeon.CopyFrom(caves);
        Equal((dungeon.Area, dungeon.Check().Length), (new Area(0, 0, 40, 30), 0));
        Fails(Status.Invalid, "room", () => new Rooms { MinRoomSize = 13 }.Generate(1, 99, 99));

        using Endless endless = rooms.Endless(3);
        (Tile[] tiles, Results<Area> areas) = (new Tile[Chunk.Area], new());
        endless.GetChunk(endless.Start.Chunk, tiles);
        endless.Rooms(endless.Start.Chunk, areas);
        kept.SetChunk(endless.Start.Chunk, tiles);
        using TileMap walls = kept.ToTileMap();
        That(areas[0].Width == 6 && walls[endless.Start] == Tile.Empty && kept.TryGetChunk(kept.Chunks()[0], tiles));
        That(kept.RemoveChunk(endless.Start.Chunk) && !kept.RemoveChunk(endless.Start.Chunk));
        kept.Outside = Dungeon.Corridor;
        Equal((kept[endless.Start], kept.Outside), (Dungeon.Corridor, Dungeon.Corridor));
    }
}
