//! Reads an LDtk project or level into the importer's [`Level`] model.
//!
//! LDtk is mapped to Tiled's concepts: an IntGrid value is a tile, a tag is a class, and an entity
//! is an object. Only the chosen level is converted.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use kasuri::tiles::Cell;

use super::data::{FLAGS, FLIPPED_X, FLIPPED_Y, LayerData, TileBlock};
use super::file_cache::FileCache;
use super::json::{JsonObject, JsonValue};
use super::level::{
    EditorLayer, EditorObject, Level, MapSize, Metadata, TileData, Tileset, TilesetRef,
    TilesetSource,
};
use super::level_choice::{LevelChoice, LevelNames, SourceLevel};
use super::reference::ReferenceKind;
use crate::error::{Quoted, Result};
use crate::files::resolve_relative;
use crate::geometry::{Primitive, Xy};
use crate::limits;
use crate::model::{Area, Properties};
use crate::values::{COUNT, NUMBER, PAIR, POSITIVE_COUNT};

const DEFAULT_GRID: u32 = 16;

type Fill = fn(&JsonObject<'_>, &mut Tileset, &CopyBudget) -> Result<()>;

/// The definitions that all levels of a project share, keyed by the text of their uids.
#[derive(Default)]
struct Definitions {
    grid: Option<u32>,
    /// The tilesets. The values of an IntGrid layer are also stored as a tileset.
    tilesets: HashMap<String, Rc<Tileset>>,
    entities: HashMap<String, EntityKind>,
    budget: CopyBudget,
}

/// The defaults of an entity. Before LDtk 1.0, instances did not repeat all of these.
#[derive(Default)]
struct EntityKind {
    is_round: bool,
    size: Xy,
    pivot: Xy,
    tags: Vec<String>,
}

/// Limits the memory for names that the file stores once but that are copied to each of their
/// users.
#[derive(Default)]
struct CopyBudget(std::cell::Cell<u64>);

impl CopyBudget {
    fn copy(&self, name: &str) -> Result<String> {
        self.0.set(self.0.get() + (size_of::<TileData>() + name.len()) as u64);
        limits::check_bytes("the text of its tags", self.0.get()).map(|()| name.to_owned())
    }

    /// Reads an array of names. Strings do not count as elements, so no other limit bounds the
    /// array.
    fn names(&self, list: JsonValue<'_>) -> Result<Vec<String>> {
        let mut names = Vec::new();
        list.each(|name| self.copy(&name.read::<String>("a name")?).map(|name| names.push(name)))?;
        Ok(names)
    }
}

/// A level in its world's list.
struct LevelEntry<'a> {
    members: JsonObject<'a>,
    world: Rc<str>,
    /// False in a linear world, which only orders its levels and writes -1 for every position.
    has_position: bool,
}

pub(super) fn read(
    root: JsonObject<'_>,
    path: &Path,
    choice: &LevelChoice,
    cache: &mut FileCache<'_>,
) -> Result<(Level, SourceLevel)> {
    let definitions = definitions(&root)?;
    let mut levels = levels_of(&root)?;
    root.each("worlds", |world| levels_of(&world).map(|more| levels.extend(more)))?;
    if root.has("layerInstances") {
        levels.push(LevelEntry { members: root, world: Rc::default(), has_position: true });
    }
    let names = levels.iter().map(|LevelEntry { members, world, .. }| LevelNames {
        name: members.text("identifier"),
        iid: members.text("iid"),
        world,
    });
    let source = choice.choose(&names.collect::<Vec<_>>())?;
    let LevelEntry { members, has_position, .. } = &levels[source.index];
    let level = match (members.get("layerInstances"), members.get("externalRelPath")) {
        (None, Some(file)) => {
            cache.parse(&resolve_relative(path, &file.text()), ReferenceKind::Level, |text| {
                level(&JsonObject::parse(text)?, *has_position, &definitions)
            })
        }
        _ => level(members, *has_position, &definitions),
    }?;
    Ok((level, source))
}

fn levels_of<'a>(world: &JsonObject<'a>) -> Result<Vec<LevelEntry<'a>>> {
    let has_position = !world.text("worldLayout").starts_with("Linear");
    let name: Rc<str> = world.text("identifier").into();
    world.list("levels", |members| Ok(LevelEntry { members, world: name.clone(), has_position }))
}

/// Reads two numbers from separate keys.
fn pair(members: &JsonObject<'_>, keys: [&str; 2], default: Xy) -> Result<Xy> {
    let [x, y] = [0, 1]
        .map(|axis| members.get(keys[axis]).map_or(Ok(default[axis]), |value| value.read(NUMBER)));
    Ok([x?, y?])
}

fn definitions(root: &JsonObject<'_>) -> Result<Definitions> {
    let grid = root.get("defaultGridSize").map(grid_size).transpose()?;
    let mut all = Definitions { grid, ..Definitions::default() };
    let Some(defs) = root.get("defs").map(JsonValue::members).transpose()? else { return Ok(all) };
    for (list, fill) in [("layers", int_grid_values as Fill), ("tilesets", tile_tags)] {
        defs.each(list, |def| {
            let mut tileset = Tileset { name: def.text("identifier"), ..Tileset::default() };
            fill(&def, &mut tileset, &all.budget)?;
            all.tilesets.insert(def.text("uid"), Rc::new(tileset));
            Ok(())
        })?;
    }
    defs.each("entities", |def| {
        let kind = EntityKind {
            is_round: def.text("renderMode") == "Ellipse",
            size: pair(&def, ["width", "height"], [0.0; 2])?,
            pivot: pair(&def, ["pivotX", "pivotY"], [0.0; 2])?,
            tags: def.get("tags").map_or(Ok(Vec::new()), |tags| all.budget.names(tags))?,
        };
        all.entities.insert(def.text("uid"), kind);
        Ok(())
    })?;
    Ok(all)
}

fn grid_size(value: JsonValue<'_>) -> Result<u32> {
    value.read::<std::num::NonZeroU32>(POSITIVE_COUNT).map(Into::into)
}

fn int_grid_values(def: &JsonObject<'_>, values: &mut Tileset, budget: &CopyBudget) -> Result<()> {
    let groups =
        def.list("intGridValuesGroups", |group| Ok((group.text("uid"), group.text("identifier"))))?;
    let (groups, mut number): (HashMap<String, String>, u32) = (groups.into_iter().collect(), 0);
    def.each("intGridValues", |value| {
        number =
            value.get("value").map_or(Ok(number.saturating_add(1)), |value| value.read(COUNT))?;
        let group =
            groups.get(&value.text("groupUid")).map(|name| budget.copy(name)).transpose()?;
        values.tiles.entry(number).or_default().metadata.classes =
            [value.text("identifier")].into_iter().chain(group).collect();
        Ok(())
    })
}

fn tile_tags(def: &JsonObject<'_>, tiles: &mut Tileset, budget: &CopyBudget) -> Result<()> {
    def.each("enumTags", |tag| {
        let name = tag.text("enumValueId");
        tag.required("tileIds")?.each(|id| {
            tiles
                .tiles
                .entry(id.read(COUNT)?)
                .or_default()
                .metadata
                .classes
                .push(budget.copy(&name)?);
            Ok(())
        })
    })?;
    def.each("customData", |data| {
        let tile = tiles.tiles.entry(data.required("tileId")?.read(COUNT)?).or_default();
        tile.metadata.properties.insert("data".into(), data.text("data"));
        Ok(())
    })
}

/// Reads the fields of a level or an entity. Points, lists and references stay as JSON text.
fn fields(owner: &JsonObject<'_>) -> Result<Properties> {
    let all = owner.list("fieldInstances", |field| {
        Ok(field.get("__value").map(|value| (field.text("__identifier"), value.compact())))
    })?;
    Ok(all.into_iter().flatten().collect())
}

fn level(members: &JsonObject<'_>, has_position: bool, definitions: &Definitions) -> Result<Level> {
    let size = [members.required("pxWid")?.read(COUNT)?, members.required("pxHei")?.read(COUNT)?];
    let mut properties = fields(members)?;
    let position =
        [("world-x", "worldX"), ("world-y", "worldY")].into_iter().filter(|_| has_position);
    for (name, key) in position.chain([("name", "identifier")]) {
        members.get(key).map(|value| properties.entry(name.into()).or_insert(value.text()));
    }
    members.required("layerInstances")?;
    let mut layers = Vec::new();
    members.each("layerInstances", |instance| {
        let is_int_grid = instance.text("__type") == "IntGrid";
        if is_int_grid && instance.get("__tilesetDefUid").is_some() {
            let tiles = layer(&instance, false, definitions)?;
            layers.push(EditorLayer { name: format!("{}/tiles", tiles.name), ..tiles });
        }
        layer(&instance, is_int_grid, definitions).map(|layer| layers.push(layer))
    })?;
    // LDtk lists the top layer first, but the model starts with the bottom layer.
    layers.reverse();
    let grid = definitions.grid.unwrap_or(DEFAULT_GRID).into();
    Ok(Level {
        comments: Default::default(),
        grid: [grid; 2],
        extent: MapSize::Pixels(size),
        properties,
        tilesets: Vec::new(),
        layers,
    })
}

fn layer(
    members: &JsonObject<'_>,
    is_int_grid: bool,
    definitions: &Definitions,
) -> Result<EditorLayer> {
    let (name, grid) = (members.text("__identifier"), grid_size(members.required("__gridSize")?)?);
    let offset = pair(members, ["__pxTotalOffsetX", "__pxTotalOffsetY"], [0.0; 2])?;
    let [width, height] = ["__cWid", "__cHei"].map(|key| members.required(key)?.read(COUNT));
    let area = Area::new([0, 0], [width?, height?]);
    limits::check_size(area.size())
        .map_err(|error| error.context(format_args!("layer {}", Quoted(&name))))?;

    let data = if is_int_grid { int_grid(members, area)? } else { tiles(members, grid)? };
    let tileset = definitions.tilesets.get(&members.text(if is_int_grid {
        "layerDefUid"
    } else {
        "__tilesetDefUid"
    }));
    let tileset = tileset
        .cloned()
        .unwrap_or_else(|| Rc::new(Tileset { name: name.clone(), ..Tileset::default() }));
    let used =
        TilesetRef { first_gid: (!is_int_grid).into(), source: TilesetSource::Embedded(tileset) };
    let blocks = if members.text("__type") == "Entities" {
        Vec::new()
    } else {
        vec![TileBlock { area, data }]
    };
    let objects = members.list("entityInstances", |instance| entity(&instance, definitions))?;
    Ok(EditorLayer {
        name,
        offset,
        blocks,
        objects,
        own_grid: Some((grid, used)),
        ..EditorLayer::default()
    })
}

fn int_grid(layer: &JsonObject<'_>, area: Area) -> Result<LayerData> {
    if let Some(values) = layer.get("intGridCsv").and_then(JsonValue::inside_array) {
        return Ok(LayerData::Csv(values.into()));
    }
    // Before LDtk 0.8, cells were listed by index, and values started at 0.
    layer.required("intGrid")?;
    let cells = layer.list("intGrid", |value| {
        let (index, number): (u32, u16) =
            (value.required("coordId")?.read(COUNT)?, value.required("v")?.read(COUNT)?);
        let width = area.width.max(1);
        Ok((Cell::new((index % width) as i32, (index / width) as i32), u32::from(number) + 1))
    });
    cells.map(LayerData::Sparse)
}

fn tiles(layer: &JsonObject<'_>, grid: u32) -> Result<LayerData> {
    let tile = |tile: JsonObject<'_>| {
        let (at, id): (Xy, u32) =
            (tile.required("px")?.read(PAIR)?, tile.get("t").map_or(Ok(0), |id| id.read(COUNT))?);
        let flips: u32 = tile.get("f").map_or(Ok(0), |flips| flips.read(COUNT))?;
        // An auto-layer rule can offset its tiles from the grid, so round to the nearest cell.
        let cell = at.map(|at| (at / f64::from(grid)).round() as i32);
        Ok((
            cell.into(),
            (id.saturating_add(1) & !FLAGS)
                | ((flips & 1) * FLIPPED_X)
                | (((flips >> 1) & 1) * FLIPPED_Y),
        ))
    };
    Ok(LayerData::Sparse(
        [layer.list("gridTiles", tile)?, layer.list("autoLayerTiles", tile)?].concat(),
    ))
}

fn entity(members: &JsonObject<'_>, definitions: &Definitions) -> Result<EditorObject> {
    let (at, name): (Xy, String) =
        (members.required("px")?.read(PAIR)?, members.text("__identifier"));
    let unknown = EntityKind::default();
    let kind = definitions.entities.get(&members.text("defUid")).unwrap_or(&unknown);
    let pivot = members.get("__pivot").map_or(Ok(kind.pivot), |pivot| pivot.read(PAIR))?;
    let size = pair(members, ["width", "height"], kind.size)?;
    let tags: Vec<String> = match members.get("__tags") {
        Some(tags) => definitions.budget.names(tags),
        None => kind.tags.iter().map(|tag| definitions.budget.copy(tag)).collect(),
    }?;
    Ok(EditorObject {
        id: members.text("iid"),
        metadata: Metadata {
            classes: [name.clone()].into_iter().chain(tags).collect(),
            properties: fields(members)?,
            ..Metadata::default()
        },
        name,
        position: [0, 1].map(|axis| at[axis] - pivot[axis] * size[axis]),
        size,
        primitive: kind.is_round.then(|| Rc::new(Primitive::Ellipse)),
        ..EditorObject::default()
    })
}
