use std::io;
use std::path::Path;
use std::rc::Rc;

use godot::classes::FileAccess;
use godot::prelude::*;
use kasuri_game::tiles::Tile;
use kasuri_maps::{Area, Caves, Dungeon, Loader, Properties, Role, Rooms};

use crate::convert::{rect, vector};
use crate::problem::{Outcome, Problem};

/// A generated or loaded map. Give it to a space's `set_dungeon`.
///
/// It draws nothing. To show it, paint a `TileMapLayer` from `get_wall_cells` and `get_floor_cells`.
#[derive(GodotClass)]
#[class(no_init)]
pub struct KasuriDungeon {
    dungeon: Rc<Dungeon>,
}

#[godot_api]
impl KasuriDungeon {
    /// Generates rooms and corridors. A seed gives the same map everywhere. `size` is in cells, and so are the room sizes and the
    /// corridors' width. The map has the spawn points "start" and "exit".
    #[func]
    fn generate_rooms(
        seed: i64,
        size: Vector2i,
        #[opt(default = 16.0)] tile_size: f32,
        #[opt(default = 1)] corridor_width: u32,
        #[opt(default = 4)] min_room_size: u32,
        #[opt(default = 12)] max_room_size: u32,
    ) -> Option<Gd<Self>> {
        let rooms = Rooms::new().tile_size([tile_size; 2]).corridor_width(corridor_width);
        let rooms = rooms.room_size(min_room_size..=max_room_size);
        Self::made(rooms.generate(seed as u64, cell_counts(size)).map_err(Problem::from))
    }

    /// Generates caves, as `generate_rooms` does rooms. `openness` goes from 0 for small caverns to 1 for one hall.
    #[func]
    fn generate_caves(
        seed: i64,
        size: Vector2i,
        #[opt(default = 16.0)] tile_size: f32,
        #[opt(default = 2)] corridor_width: u32,
        #[opt(default = 0.5)] openness: f32,
    ) -> Option<Gd<Self>> {
        let caves = Caves::new()
            .tile_size([tile_size; 2])
            .corridor_width(corridor_width)
            .openness(openness);
        Self::made(caves.generate(seed as u64, cell_counts(size)).map_err(Problem::from))
    }

    /// Loads a dungeon file, or a map from Tiled or LDtk. On failure, it reports the cause and returns null.
    ///
    /// `wall_rules` select an editor's walls, such as "layer:Walls" or "tile-shapes". The default is the layers named "collision". `level`
    /// chooses a level of a project. `key` opens a sealed map. For an exported game, add the files to the export's filter for non-resource
    /// files.
    #[func]
    fn load_file(
        path: GString,
        #[opt(default = &PackedStringArray::new())] wall_rules: PackedStringArray,
        #[opt(default = "")] level: GString,
        #[opt(default = "")] key: GString,
    ) -> Option<Gd<Self>> {
        Self::made(load(
            &path.to_string(),
            wall_rules.as_slice(),
            &level.to_string(),
            &key.to_string(),
        ))
    }

    /// The size of a cell in pixels.
    #[func]
    fn get_tile_size(&self) -> Vector2 {
        vector(self.dungeon.tile_size())
    }

    /// The rectangle of the map's cells.
    #[func]
    fn get_used_rect(&self) -> Rect2i {
        cell_rect(self.dungeon.area())
    }

    /// Whether a cell blocks anything.
    #[func]
    fn is_wall(&self, cell: Vector2i) -> bool {
        self.blocks(self.dungeon.get(cell.to_array()))
    }

    /// The name of a cell's kind of tile, which may be empty.
    #[func]
    fn get_tile_name(&self, cell: Vector2i) -> GString {
        GString::from(
            &self.dungeon.tiles()[usize::from(self.dungeon.get(cell.to_array()).number())].name,
        )
    }

    /// The map's cells that block anything.
    #[func]
    fn get_wall_cells(&self) -> Array<Vector2i> {
        self.cells(true)
    }

    /// The map's cells that block nothing.
    #[func]
    fn get_floor_cells(&self) -> Array<Vector2i> {
        self.cells(false)
    }

    /// Each room's `name`, its `cells` as a `Rect2i`, its `bounds` in pixels, and its `properties`.
    #[func]
    fn get_rooms(&self) -> Array<VarDictionary> {
        let rooms = self.dungeon.rooms.iter().map(|room| {
            vdict! {
                "name" => room.name.as_str(),
                "cells" => cell_rect(room.area),
                "bounds" => rect(self.dungeon.bounds_of(room.area)),
                "properties" => &dictionary(&room.properties),
            }
        });
        rooms.collect()
    }

    /// Each object's `name`, `class`, `position`, `bounds` and `properties`. Its `role` is "spawn", "trigger", "wall" or "other".
    #[func]
    fn get_objects(&self) -> Array<VarDictionary> {
        self.dungeon.objects.iter().map(describe).collect()
    }

    /// The first object with a name, or an empty dictionary.
    #[func]
    fn find_object(&self, name: GString) -> VarDictionary {
        self.dungeon.find_object(&name.to_string()).map(describe).unwrap_or_default()
    }
}

impl KasuriDungeon {
    pub fn new(dungeon: Rc<Dungeon>) -> Gd<Self> {
        Gd::from_object(Self { dungeon })
    }

    pub fn inner(&self) -> Rc<Dungeon> {
        Rc::clone(&self.dungeon)
    }

    fn made(outcome: Outcome<Dungeon>) -> Option<Gd<Self>> {
        let dungeon =
            outcome.inspect_err(|problem| godot_error!("KasuriDungeon: {}", problem.0)).ok()?;
        dungeon.warnings().iter().for_each(|warning| godot_warn!("KasuriDungeon: {warning}"));
        Some(Self::new(Rc::new(dungeon)))
    }

    fn blocks(&self, tile: Tile) -> bool {
        self.dungeon.tiles()[usize::from(tile.number())].is_wall()
    }

    fn cells(&self, are_walls: bool) -> Array<Vector2i> {
        let runs = self.dungeon.runs().filter(|run| self.blocks(run.tile) == are_walls);
        runs.flat_map(|run| Area::new(run.start, [run.length, 1]).cells())
            .map(|cell| Vector2i::new(cell.x, cell.y))
            .collect()
    }
}

fn load(path: &str, wall_rules: &[GString], level: &str, key: &str) -> Outcome<Dungeon> {
    // The loader resolves paths, which would turn "res://" into "res:/".
    let (scheme, path) = path.split_at(path.find("://").map_or(0, |at| at + 3));
    let mut loader = Loader::new().reader(|path: &Path| {
        let path = format!("{scheme}{}", path.display());
        let is_there = FileAccess::file_exists(&path);
        is_there
            .then(|| FileAccess::get_file_as_bytes(&path).to_vec())
            .ok_or(io::ErrorKind::NotFound.into())
    });
    for rule in wall_rules {
        loader = loader.walls(rule.to_string().parse()?);
    }
    if !level.is_empty() {
        loader = loader.level(level);
    }
    if !key.is_empty() {
        loader = loader.key(&key.parse()?);
    }
    Ok(loader.load(path)?)
}

/// A negative size becomes 0, which the generators refuse.
fn cell_counts(size: Vector2i) -> [u32; 2] {
    size.to_array().map(|count| count.try_into().unwrap_or(0))
}

fn cell_rect(Area { x, y, width, height }: Area) -> Rect2i {
    Rect2i::from_components(x, y, width as i32, height as i32)
}

fn dictionary(properties: &Properties) -> VarDictionary {
    let mut result = VarDictionary::new();
    properties.iter().for_each(|(name, value)| result.set(name.as_str(), value.as_str()));
    result
}

fn describe(object: &kasuri_maps::Object) -> VarDictionary {
    let role = match object.role {
        Role::Spawn => "spawn",
        Role::Trigger => "trigger",
        Role::Wall(_) => "wall",
        _ => "other",
    };
    vdict! {
        "name" => object.name.as_str(),
        "class" => object.class.as_str(),
        "role" => role,
        "position" => vector(object.position()),
        "bounds" => object.bounds().map(rect).unwrap_or_default(),
        "properties" => &dictionary(&object.properties),
    }
}
