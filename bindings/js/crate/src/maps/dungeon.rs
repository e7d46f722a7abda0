//! A dungeon, and what it holds.

use kasuri_game::tiles::Tile;
use kasuri_maps::{Area, Object, Role};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::output::{Encode, Reply, reply};
use crate::space::Space;

#[wasm_bindgen]
pub struct Dungeon(pub(super) kasuri_maps::Dungeon);

pub fn area(Area { x, y, width, height }: Area) -> Value {
    json!({ "x": x, "y": y, "width": width, "height": height })
}

pub fn vector([x, y]: [f32; 2]) -> Value {
    json!({ "x": x, "y": y })
}

fn object(it: &Object) -> Value {
    let role = match it.role {
        Role::Spawn => "spawn",
        Role::Trigger => "trigger",
        Role::Wall(_) => "wall",
        _ => "other",
    };
    let mut shapes = Vec::new();
    it.shapes.encode(&mut shapes);
    json!({
        "role": role, "name": it.name, "class": it.class, "id": it.id, "group": it.group,
        "position": vector(it.position().into()), "shapes": shapes, "properties": it.properties,
    })
}

#[wasm_bindgen]
impl Dungeon {
    /// All but the cells, as JSON.
    pub fn contents(&self) -> String {
        let it = &self.0;
        let rooms = it.rooms.iter().map(|room| {
            json!({ "name": room.name, "area": area(room.area), "properties": room.properties })
        });
        let tiles = it.tiles().iter().map(|tile| {
            json!({
                "symbol": tile.symbol, "name": tile.name, "isWall": tile.is_wall(), "properties": tile.properties,
            })
        });
        let contents = json!({
            "tileSize": vector(it.tile_size().into()), "area": area(it.area()), "tiles": Value::from_iter(tiles),
            "rooms": Value::from_iter(rooms), "objects": Value::from_iter(it.objects.iter().map(object)),
            "properties": it.properties, "warnings": it.warnings(),
        });
        contents.to_string()
    }

    pub fn tile(&self, x: i32, y: i32) -> u16 {
        self.0.get([x, y]).number()
    }

    pub fn cells(&self, x: i32, y: i32, width: u32, height: u32) -> Vec<u16> {
        Area::new([x, y], [width, height])
            .cells()
            .map(|cell| self.0.get(cell))
            .map(Tile::number)
            .collect()
    }

    pub fn cell_at(&self, x: f32, y: f32) -> Reply {
        reply(self.0.cell_at([x, y]))
    }

    pub fn center_of(&self, x: i32, y: i32) -> Reply {
        reply(self.0.center_of([x, y]))
    }

    pub fn to_screen(&self, x: f32, y: f32) -> Reply {
        reply(self.0.isometric().map_or([x, y].into(), |view| view.to_screen([x, y])))
    }

    pub fn to_world(&self, x: f32, y: f32) -> Reply {
        reply(self.0.isometric().map_or([x, y].into(), |view| view.to_world([x, y])))
    }

    pub fn check(&self, layer: u32) -> Result<Vec<String>> {
        Ok(self.0.check_for(layer.try_into()?)?.iter().map(ToString::to_string).collect())
    }

    pub fn to_xml(&self) -> Result<String> {
        Ok(self.0.to_xml()?)
    }

    pub fn to_space(&self) -> Result<Space> {
        Ok(Space(self.0.to_space()?.into()))
    }
}
