//! What counts as a wall, and what becomes of the rest.

use kasuri::tiles::{Corner, Side};
use kasuri::{Aabb, Layer, Mask, Point};
use kasuri_maps::{Dungeon, EditorTile, ErrorKind, Form, Role, Rule, TileDef};

use crate::{import, layer, loader, tmx};

const TILES: &str = "<tileset firstgid='1' name='art' tilewidth='16' tileheight='16'>
    <tile id='0' type='rock'/>
    <tile id='1' class='pit'><properties><property name='solid' type='bool' value='true'/></properties></tile>
    <tile id='2'><properties><property name='solid' type='bool' value='false'/></properties></tile>
    <tile id='3'><objectgroup><object type='rock' width='4' height='4'/><object x='8' width='4' height='4'/></objectgroup></tile>
</tileset>";
const SOLID: &str = "<properties><property name='solid' value=''/></properties>";

fn first_row(dungeon: &Dungeon) -> String {
    dungeon.to_rows().unwrap()[..4].into()
}

fn wall_names(dungeon: &Dungeon) -> String {
    dungeon
        .objects
        .iter()
        .filter(|object| matches!(object.role, Role::Wall(_)))
        .map(|object| &object.name[..])
        .collect()
}

#[test]
fn each_rule_selects_its_own_tiles_and_objects() {
    let objects = format!(
        "<object name='a' type='rock'/><object name='b' class='rock'/><object name='c' gid='1'/><object name='d' gid='1' type='bush'/>
        <object name='e'>{SOLID}</object><object name='f' gid='2'/><object name='g' gid='4'/>
        <object name='h' gid='2'><properties><property name='solid' value='0'/></properties></object>"
    );
    let map = tmx(&format!(
        "{TILES}{}<objectgroup name='things'>{objects}</objectgroup>",
        layer("name='ground'", &[1, 2, 3, 4])
    ));
    let cases: [(&[&str], &str, &str); 8] = [
        (&["layer:ground"], "####", ""),
        (&["layer:things"], "....", "abcdefgh"),
        (&["class:rock"], "#..#", "abcg"),
        (&["property:solid"], ".#..", "ef"),
        (&["property:solid=false"], "..#.", ""),
        (&["tile-shapes"], "...#", "g"),
        (&["class:pit", "tile-shapes", "class:bush"], ".#.#", "dfgh"),
        (&["none"], "....", ""),
    ];
    for (rules, row, names) in cases {
        let dungeon = import(&map, rules, &[]).unwrap();
        assert_eq!(
            (first_row(&dungeon), wall_names(&dungeon)),
            (row.into(), names.into()),
            "{rules:?}"
        );
        // With no project, a class might have the property by default.
        let warnings = usize::from(rules[0].starts_with("property:"));
        assert_eq!((dungeon.objects.len(), dungeon.warnings().len()), (8, warnings));
        assert!(rules.iter().all(|rule| rule.parse::<Rule>().unwrap().to_string() == *rule));
    }
    let shapes = |rule: &str| {
        import(&map, &[rule], &[]).unwrap().to_tile_map().unwrap().cell_shapes([3, 0]).len()
    };
    assert_eq!((shapes("class:rock"), shapes("tile-shapes")), (1, 2));
    assert!(["", "Walls", "class:", "layers:a"].iter().all(|text| text.parse::<Rule>().is_err()));
}

#[test]
fn a_layers_property_holds_for_all_in_it_that_does_not_say_otherwise() {
    let map = tmx(&format!(
        "{TILES}<group>{SOLID}{}<objectgroup><object name='a'/></objectgroup></group>",
        layer("", &[1, 2, 3])
    ));
    let dungeon = import(&map, &["property:solid"], &[]).unwrap();
    assert_eq!((first_row(&dungeon), wall_names(&dungeon)), ("##..".into(), "a".into()));
}

#[test]
fn with_no_rule_the_collision_layers_count_or_the_candidates_are_listed() {
    let (art, hidden) =
        (layer("name='Walls'", &[1, 1, 1, 1]), layer("name='COLLISION' visible='0'", &[0, 1]));
    let more =
        layer("name='Collisions'", &[0, 0, 0, 1]) + &layer("name='Collisions'", &[0, 1, 0, 1]);
    assert_eq!(
        first_row(&import(&tmx(&format!("{art}{hidden}{more}")), &[], &[]).unwrap()),
        ".#.#"
    );

    let map = tmx(&format!("{TILES}{art}"));
    let offers = r#"this map offers "layer:Walls", "class:pit", "class:rock", "property:solid", "tile-shapes", "none""#;
    for rules in [&[][..], &["layer:walls"]] {
        let error = import(&map, rules, &[]).unwrap_err();
        assert!(
            error.kind() == ErrorKind::NeedsRule && error.to_string().ends_with(offers),
            "{error}"
        );
    }
    let warnings = ["nothing matches the rule layer:Typo", "nothing matches the rule class:typo"];
    assert_eq!(
        import(&map, &["layer:Walls", "layer:Typo", "class:typo"], &[]).unwrap().warnings(),
        warnings
    );
}

#[test]
fn the_caller_maps_tiles_to_kinds_which_flip_with_them() {
    let kind_of = |tile: &EditorTile<'_>| {
        assert_eq!((tile.layer, tile.tileset), ("collision", "art"));
        match (tile.id, tile.class) {
            (0, _) => Some(TileDef::new('.', Form::Floor)),
            (_, "pit") => Some(TileDef::new('~', Form::Full).name("pit").blocks(Layer::default())),
            (4, _) => Some(TileDef::new('/', Form::Half(Corner::MaxXMaxY))),
            (5, _) => Some(TileDef::new('-', Form::OneWay(Side::MinY))),
            _ => None,
        }
    };
    let gids = [1, 2, 3, 2 | (1 << 31), 5, 5 | (1 << 31), 6, 6 | (1 << 30), 6 | (0b101 << 29)];
    let objects = "<objectgroup name='collision'><object gid='1'/><object gid='2'/></objectgroup>";
    let map = tmx(&format!("{TILES}{}{objects}", layer("name='collision'", &gids)));
    let dungeon = loader(&[], &[]).tiles(kind_of).load_bytes(map, "").unwrap();
    assert_eq!(dungeon.to_symbols().unwrap(), ".~#~\n/a-b\nc...\n....\n");
    let forms = dungeon.tiles()[4..].iter().map(|tile| tile.form.clone());
    let [first, second] = [Corner::MaxXMaxY, Corner::MinXMaxY].map(Form::Half);
    assert!(forms.eq(
        [first, second].into_iter().chain([Side::MinY, Side::MaxY, Side::MaxX].map(Form::OneWay))
    ));
    assert!(
        dungeon
            .objects
            .iter()
            .map(|object| object.role)
            .eq([Role::Other, Role::Wall(dungeon.find_tile("pit").unwrap())])
    );
}

#[test]
fn all_that_layers_put_in_one_cell_blocks() {
    let kind_of = |tile: &EditorTile<'_>| match tile.id {
        0 | 1 => Some(TileDef::new('~', Form::Full).blocks(Mask::from_bits(1 << tile.id))),
        _ => None,
    };
    let map =
        tmx(&format!("{TILES}{}{}", layer("", &[4, 1, 1]), layer("", &[4 | (1 << 30), 2, 4])));
    let rules = ["tile-shapes", "class:rock", "class:pit"];
    let walls =
        loader(&rules, &[]).tiles(kind_of).load_bytes(map, "").unwrap().to_tile_map().unwrap();
    let blocked = |at: [f32; 2]| {
        (0..3)
            .map(|layer| {
                walls.first_overlapping(Point::new(at), Mask::from_bits(1 << layer)).is_some()
            })
            .collect::<Vec<_>>()
    };
    let expected = [
        ([2.0, 2.0], [true; 3]),
        ([2.0, 14.0], [true; 3]),
        ([2.0, 8.0], [false; 3]),
        ([24.0, 8.0], [true, true, false]),
        ([34.0, 2.0], [true; 3]),
        ([34.0, 8.0], [true, false, false]),
    ];
    expected.into_iter().for_each(|(at, layers)| assert_eq!(blocked(at), layers, "{at:?}"));
}

#[test]
fn a_missing_file_is_an_error_only_when_the_rule_needs_it() {
    let objects = "<objectgroup name='things'><object id='4' name='chest' gid='1' width='8' height='8'/></objectgroup>
        <objectgroup name='made'><object id='5' template='gone.tx' x='3'/></objectgroup>";
    let map = tmx(&format!(
        "<tileset firstgid='1' source='../gone.tsx'/>{}{objects}",
        layer("name='collision'", &[1])
    ));
    let dungeon = import(&map, &[], &[]).unwrap();
    assert!(first_row(&dungeon) == "#..." && dungeon.objects.len() == 2);
    assert!(
        matches!(dungeon.warnings(), [tiles, made] if tiles.starts_with("gone.tsx: ") && made.contains("gone.tx: "))
    );
    for (rule, file) in [
        ("tile-shapes", "gone.tsx"),
        ("class:a", "gone.tsx"),
        ("property:a", "gone.tsx"),
        ("layer:made", "maps/gone.tx"),
    ] {
        let error = import(&map, &[rule], &[]).unwrap_err();
        assert!(
            error.file() == Some(file.as_ref()) && error.to_string().ends_with("needs it"),
            "{error}"
        );
    }
    assert!(Dungeon::from_bytes(&map).unwrap().warnings()[0].contains("given as bytes"));
}

#[test]
fn a_template_that_refers_to_itself_is_an_error() {
    let refers = |other: &str| format!("<template><object template='{other}'/></template>");
    let texts = ["a.tx", "../maps/c.tx", "b.tx"].map(refers);
    let files = [("maps/a.tx", &texts[0][..]), ("maps/b.tx", &texts[1]), ("maps/c.tx", &texts[2])];
    for name in ["a.tx", "b.tx"] {
        let error = import(
            &tmx(&format!("<objectgroup><object template='{name}'/></objectgroup>")),
            &["none"],
            &files,
        );
        assert!(
            error
                .unwrap_err()
                .to_string()
                .contains(&format!("{name}: this template refers to itself"))
        );
    }
    let endless = loader(&["none"], &[]).reader(|_| Ok(refers("deeper/a.tx").into()));
    assert!(
        endless
            .load_bytes(tmx("<objectgroup><object template='a.tx'/></objectgroup>"), "")
            .is_err()
    );
}

#[test]
fn an_object_that_cannot_be_used_is_reported_and_kept() {
    let objects = "<object id='1' name='bow'><polygon points='0,0 9,9 9,0 0,9'/></object>
        <object id='2' x='NaN'/><object id='3' width='1e30' height='1'/><object id='4'><polyline points=''/></object>";
    let dungeon =
        import(&tmx(&format!("<objectgroup name='collision'>{objects}</objectgroup>")), &[], &[])
            .unwrap();
    assert!(
        dungeon.objects.iter().map(|object| object.shapes.len()).eq([4, 0, 0, 0])
            && wall_names(&dungeon) == "bow"
    );
    let words =
        ["object 1 (\"bow\"): the polygon's edge", "object 2: ", "object 3: ", "object 4: "];
    assert_eq!(dungeon.warnings().len(), words.len());
    for (warning, words) in dungeon.warnings().iter().zip(words) {
        assert!(warning.starts_with(&format!("layer \"collision\": {words}")), "{warning}");
    }
    assert_eq!(Dungeon::from_bytes(dungeon.to_xml().unwrap()).unwrap(), dungeon);
}

#[test]
fn a_class_or_a_property_on_a_tiles_solid_shapes_leaves_out_its_sensors() {
    let tiles = format!(
        "<tileset tilewidth='16' tileheight='16'><tile id='0'><objectgroup>
        <object type='post' width='4' height='4'>{SOLID}</object><object type='sensor' width='12' height='12'/>
        </objectgroup></tile></tileset>"
    );
    let map = tmx(&(tiles + &layer("", &[1])));
    for rule in ["class:post", "property:solid"] {
        let walls = import(&map, &[rule], &[]).unwrap().to_tile_map().unwrap();
        assert_eq!(walls.cell_shapes([0, 0]), [Aabb::new([0.0; 2], [4.0; 2]).into()]);
        assert!(import(&map, &[], &[]).unwrap_err().to_string().contains(rule));
    }
}
