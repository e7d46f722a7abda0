//! Reads an LDtk project or level into the importer's [`Level`] model.
//!
//! LDtk is mapped to Tiled's concepts: an IntGrid value is a tile, a tag is a class, and an entity
//! is an object. Only the chosen level is converted.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use kasuri::Vec2;
use kasuri::tiles::Cell;

use super::data::{FLAGS, FLIPPED_X, FLIPPED_Y, LayerData, TileBlock};
use super::file_cache::FileCache;
use super::json::{JsonObject, JsonValue};
use super::level::{
    EditorLayer, EditorObject, Level, MapSize, TileData, Tileset, TilesetRef, TilesetSource,
};
use super::levels::{Catalogue, LevelInfo, LevelSource};
use super::metadata::{Compound, Metadata};
use super::reference::ReferenceKind;
use crate::error::{Error, ErrorKind, Quoted, Result};
use crate::files::resolve_relative;
use crate::geometry::{Primitive, Xy};
use crate::limits;
use crate::model::Area;
use crate::values::{COUNT, INTEGER, NUMBER, PAIR, POSITIVE_COUNT};

const DEFAULT_GRID: u32 = 16;

type Fill = fn(&JsonObject<'_>, &mut Tileset, &CopyBudget) -> Result<()>;

/// The definitions that all levels of a project share, keyed by the text of their uids.
#[derive(Default)]
pub(super) struct Definitions {
    grid: Option<u32>,
    /// The tilesets. The values of an IntGrid layer are also stored as a tileset.
    tilesets: HashMap<String, Rc<Tileset>>,
    entities: HashMap<String, EntityKind>,
    budget: CopyBudget,
    /// The number of entities that have been read.
    entity_count: std::cell::Cell<usize>,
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
        limits::check_text("the text of its tags", self.0.get()).map(|()| name.to_owned())
    }

    /// Reads an array of names. Strings do not count as elements, so no other limit bounds the
    /// array.
    fn names(&self, list: JsonValue<'_>) -> Result<Vec<String>> {
        let mut names = Vec::new();
        list.each(|name| self.copy(&name.read::<String>("a name")?).map(|name| names.push(name)))?;
        Ok(names)
    }
}

/// Where a project's text has what its levels share.
#[derive(Default)]
pub(super) struct Shared {
    grid: Option<u32>,
    definitions: Option<Range<usize>>,
}

pub(super) fn catalogue(root: &JsonObject<'_>) -> Result<Catalogue> {
    let mut levels = Vec::new();
    add_levels(root, &mut levels)?;
    root.each("worlds", |world| add_levels(&world, &mut levels))?;
    if root.has("layerInstances") {
        levels.push((info(root)?, LevelSource::Ldtk(root.whole.place(), true)));
    }
    let grid = root.get("defaultGridSize").map(grid_size).transpose()?;
    Ok(Catalogue::new(levels, Shared { grid, definitions: root.get("defs").map(JsonValue::place) }))
}

fn info(level: &JsonObject<'_>) -> Result<LevelInfo> {
    let [position, size] =
        [["worldX", "worldY"], ["pxWid", "pxHei"]].map(|keys| pair(level, keys, [0.0; 2]));
    let depth = level.get("worldDepth").map_or(Ok(0), |depth| depth.read(INTEGER))?;
    Ok(LevelInfo {
        iid: level.text("iid"),
        depth,
        ..LevelInfo::new(level.text("identifier"), position?, size?)
    })
}

fn add_levels(world: &JsonObject<'_>, levels: &mut Vec<(LevelInfo, LevelSource)>) -> Result<()> {
    // A linear world only orders its levels, and writes -1 for every position. Before LDtk 0.6, all worlds were linear.
    let (layout, name, mut next) =
        (world.text("worldLayout"), world.text("identifier"), Vec2::ZERO);
    limits::check_property_name(&name)?;
    world.each("levels", |members| {
        let (mut level, has_position) = (info(&members)?, !layout.starts_with("Linear"));
        if !(has_position && members.has("worldX")) {
            level.position = next;
            next += if layout == "LinearVertical" {
                Vec2::new(0.0, level.size.y)
            } else {
                Vec2::new(level.size.x, 0.0)
            };
        }
        levels.push((
            LevelInfo { world: name.clone(), ..level },
            LevelSource::Ldtk(members.whole.place(), has_position),
        ));
        limits::check_levels(levels.len())
    })
}

pub(super) fn read_level(
    members: &JsonObject<'_>,
    has_position: bool,
    path: &Path,
    definitions: &Definitions,
    cache: &mut FileCache<'_>,
) -> Result<Level> {
    match (members.get("layerInstances"), members.get("externalRelPath")) {
        (None, Some(file)) => {
            cache.parse(&resolve_relative(path, &file.text()), ReferenceKind::Level, |text| {
                level(&JsonObject::parse(text)?, has_position, definitions)
            })
        }
        _ => level(members, has_position, definitions),
    }
}

/// Names the cause of an error in a project from before the editor was called LDtk. Those numbered their versions.
pub(super) fn explain(root: &JsonObject<'_>, error: Error) -> Error {
    let is_numbered = root.has("dataVersion")
        || root.get("jsonVersion").is_some_and(|it| it.read::<u32>("").is_ok());
    let app = root.get("__header__").and_then(|header| Some(header.members().ok()?.text("app")));
    match error.kind() == ErrorKind::Invalid
        && error.place().is_some()
        && (is_numbered || app.as_deref() == Some("LEd"))
    {
        true => Error::invalid(
            "this is a project of LEd, the editor before LDtk; open and save it in LDtk, and load that .ldtk file",
        ),
        false => error,
    }
}

/// Reads two numbers from separate keys.
fn pair(members: &JsonObject<'_>, keys: [&str; 2], default: Xy) -> Result<Xy> {
    let [x, y] = [0, 1]
        .map(|axis| members.get(keys[axis]).map_or(Ok(default[axis]), |value| value.read(NUMBER)));
    Ok([x?, y?])
}

impl Shared {
    pub(super) fn definitions(&self, text: &str) -> Result<Definitions> {
        let mut all = Definitions { grid: self.grid, ..Definitions::default() };
        let Some(defs) = self
            .definitions
            .clone()
            .map(|place| JsonValue::at(text, place).members())
            .transpose()?
        else {
            return Ok(all);
        };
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
fn fields(owner: &JsonObject<'_>, budget: &CopyBudget) -> Result<Metadata> {
    let mut metadata = Metadata::default();
    owner.each("fieldInstances", |field| {
        let (name, Some(value)) = (field.text("__identifier"), field.get("__value")) else {
            return Ok(());
        };
        if value.inside_array().is_some() {
            let mut members = Vec::new();
            value.each(|member| {
                budget
                    .copy(&member.compact())
                    .map(|it| members.extend((it != "null").then_some(it)))
            })?;
            metadata.compounds.insert(name.clone(), Compound::Members(members));
        }
        metadata.properties.insert(name, value.compact());
        Ok(())
    })?;
    Ok(metadata)
}

fn level(members: &JsonObject<'_>, has_position: bool, definitions: &Definitions) -> Result<Level> {
    let size = [members.required("pxWid")?.read(COUNT)?, members.required("pxHei")?.read(COUNT)?];
    let mut metadata = fields(members, &definitions.budget)?;
    let position =
        [("world-x", "worldX"), ("world-y", "worldY")].into_iter().filter(|_| has_position);
    for (name, key) in position.chain([("name", "identifier")]) {
        members
            .get(key)
            .map(|value| metadata.properties.entry(name.into()).or_insert(value.text()));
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
        isometric: None,
        metadata,
        object_count: 0,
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

    let mut off_grid = BTreeSet::new();
    let data =
        if is_int_grid { int_grid(members, area)? } else { tiles(members, grid, &mut off_grid)? };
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
        off_grid,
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

fn tiles(layer: &JsonObject<'_>, grid: u32, off_grid: &mut BTreeSet<u32>) -> Result<LayerData> {
    let mut tile = |tile: JsonObject<'_>| {
        let (at, id): (Xy, u32) =
            (tile.required("px")?.read(PAIR)?, tile.get("t").map_or(Ok(0), |id| id.read(COUNT))?);
        let flips: u32 = tile.get("f").map_or(Ok(0), |flips| flips.read(COUNT))?;
        // An auto-layer rule can offset its tiles from the grid, so round to the nearest cell.
        let cell = at.map(|at| (at / f64::from(grid)).round() as i32);
        let gid = (id.saturating_add(1) & !FLAGS)
            | ((flips & 1) * FLIPPED_X)
            | (((flips >> 1) & 1) * FLIPPED_Y);
        off_grid.extend(at.iter().any(|at| at % f64::from(grid) != 0.0).then_some(gid));
        Ok((cell.into(), gid))
    };
    Ok(LayerData::Sparse(
        [layer.list("gridTiles", &mut tile)?, layer.list("autoLayerTiles", tile)?].concat(),
    ))
}

fn entity(members: &JsonObject<'_>, definitions: &Definitions) -> Result<EditorObject> {
    let (at, name): (Xy, String) =
        (members.required("px")?.read(PAIR)?, members.text("__identifier"));
    definitions.entity_count.update(|count| count + 1);
    limits::check_objects(definitions.entity_count.get())?;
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
            ..fields(members, &definitions.budget)?
        },
        name,
        position: [0, 1].map(|axis| at[axis] - pivot[axis] * size[axis]),
        size,
        primitive: kind.is_round.then(|| Rc::new(Primitive::Ellipse)),
        ..EditorObject::default()
    })
}
