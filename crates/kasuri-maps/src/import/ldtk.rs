//! LDtk's projects and levels.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use kasuri::tiles::Cell;

use super::data::{Block, Data, FLAGS, FLIPPED_X, FLIPPED_Y};
use super::json::{Json, Members};
use super::level::{
    Extent, Item, Layer, Level, Marks, TileData, Tileset, TilesetSource, TilesetUse,
};
use super::level_choice::{LevelChoice, LevelNames, SourceLevel};
use super::library::Library;
use super::reference::Reference;
use crate::error::{Quoted, Result};
use crate::figures::{Figure, Xy};
use crate::files::beside;
use crate::limits;
use crate::model::{Area, Properties};
use crate::values::{COUNT, NUMBER, PAIR, POSITIVE_COUNT};

const DEFAULT_GRID: u32 = 16;

type Fill = fn(&Members<'_>, &mut Tileset, &Copier) -> Result<()>;

/// What a project says about all its levels, by the uids as they are written.
#[derive(Default)]
struct Definitions {
    grid: Option<u32>,
    /// An IntGrid layer's values count as a tileset.
    tilesets: HashMap<String, Rc<Tileset>>,
    entities: HashMap<String, EntityKind>,
    copier: Copier,
}

/// Before LDtk 1.0, an entity did not repeat all of this itself.
#[derive(Default)]
struct EntityKind {
    is_round: bool,
    size: Xy,
    pivot: Xy,
    tags: Vec<String>,
}

/// Counts the bytes of names that are written once, and copied for all that have them.
#[derive(Default)]
struct Copier(std::cell::Cell<u64>);

impl Copier {
    fn copy(&self, name: &str) -> Result<String> {
        self.0.set(self.0.get() + (size_of::<TileData>() + name.len()) as u64);
        limits::check_bytes("the text of its tags", self.0.get()).map(|()| name.to_owned())
    }

    /// Texts are no elements, so nothing else bounds a list of them.
    fn names(&self, list: Json<'_>) -> Result<Vec<String>> {
        let mut names = Vec::new();
        list.each(|name| self.copy(&name.read::<String>("a name")?).map(|name| names.push(name)))?;
        Ok(names)
    }
}

/// A level as its world lists it.
struct Listed<'a> {
    members: Members<'a>,
    world: Rc<str>,
    /// A linear world has only an order, and writes -1 for every position.
    has_position: bool,
}

pub(super) fn read(
    root: Members<'_>,
    path: &Path,
    choice: &LevelChoice,
    library: &mut Library<'_>,
) -> Result<(Level, SourceLevel)> {
    let definitions = definitions(&root)?;
    let mut levels = levels_of(&root)?;
    root.each("worlds", |world| levels_of(&world).map(|more| levels.extend(more)))?;
    if root.has("layerInstances") {
        levels.push(Listed { members: root, world: Rc::default(), has_position: true });
    }
    let names = levels.iter().map(|Listed { members, world, .. }| LevelNames {
        name: members.text("identifier"),
        iid: members.text("iid"),
        world,
    });
    let source = choice.choose(&names.collect::<Vec<_>>())?;
    let Listed { members, has_position, .. } = &levels[source.index];
    let level = match (members.get("layerInstances"), members.get("externalRelPath")) {
        (None, Some(file)) => {
            library.parse(&beside(path, &file.text()), Reference::Level, |text| {
                level(&Members::parse(text)?, *has_position, &definitions)
            })
        }
        _ => level(members, *has_position, &definitions),
    }?;
    Ok((level, source))
}

fn levels_of<'a>(world: &Members<'a>) -> Result<Vec<Listed<'a>>> {
    let has_position = !world.text("worldLayout").starts_with("Linear");
    let name: Rc<str> = world.text("identifier").into();
    world.list("levels", |members| Ok(Listed { members, world: name.clone(), has_position }))
}

/// Two numbers under keys of their own.
fn pair(members: &Members<'_>, keys: [&str; 2], default: Xy) -> Result<Xy> {
    let [x, y] = [0, 1]
        .map(|axis| members.get(keys[axis]).map_or(Ok(default[axis]), |own| own.read(NUMBER)));
    Ok([x?, y?])
}

fn definitions(root: &Members<'_>) -> Result<Definitions> {
    let grid = root.get("defaultGridSize").map(grid_size).transpose()?;
    let mut all = Definitions { grid, ..Definitions::default() };
    let Some(defs) = root.get("defs").map(Json::members).transpose()? else { return Ok(all) };
    for (list, fill) in [("layers", int_grid_values as Fill), ("tilesets", tile_tags)] {
        defs.each(list, |def| {
            let mut tileset = Tileset { name: def.text("identifier"), ..Tileset::default() };
            fill(&def, &mut tileset, &all.copier)?;
            all.tilesets.insert(def.text("uid"), Rc::new(tileset));
            Ok(())
        })?;
    }
    defs.each("entities", |def| {
        let kind = EntityKind {
            is_round: def.text("renderMode") == "Ellipse",
            size: pair(&def, ["width", "height"], [0.0; 2])?,
            pivot: pair(&def, ["pivotX", "pivotY"], [0.0; 2])?,
            tags: def.get("tags").map_or(Ok(Vec::new()), |tags| all.copier.names(tags))?,
        };
        all.entities.insert(def.text("uid"), kind);
        Ok(())
    })?;
    Ok(all)
}

fn grid_size(value: Json<'_>) -> Result<u32> {
    value.read::<std::num::NonZeroU32>(POSITIVE_COUNT).map(Into::into)
}

fn int_grid_values(def: &Members<'_>, values: &mut Tileset, copier: &Copier) -> Result<()> {
    let groups =
        def.list("intGridValuesGroups", |group| Ok((group.text("uid"), group.text("identifier"))))?;
    let (groups, mut number): (HashMap<String, String>, u32) = (groups.into_iter().collect(), 0);
    def.each("intGridValues", |value| {
        number = value.get("value").map_or(Ok(number.saturating_add(1)), |own| own.read(COUNT))?;
        let group =
            groups.get(&value.text("groupUid")).map(|name| copier.copy(name)).transpose()?;
        values.tiles.entry(number).or_default().marks.classes =
            [value.text("identifier")].into_iter().chain(group).collect();
        Ok(())
    })
}

fn tile_tags(def: &Members<'_>, tiles: &mut Tileset, copier: &Copier) -> Result<()> {
    def.each("enumTags", |tag| {
        let name = tag.text("enumValueId");
        tag.required("tileIds")?.each(|id| {
            tiles.tiles.entry(id.read(COUNT)?).or_default().marks.classes.push(copier.copy(&name)?);
            Ok(())
        })
    })?;
    def.each("customData", |data| {
        let tile = tiles.tiles.entry(data.required("tileId")?.read(COUNT)?).or_default();
        tile.marks.properties.insert("data".into(), data.text("data"));
        Ok(())
    })
}

/// Points, lists and references stay JSON.
fn fields(owner: &Members<'_>) -> Result<Properties> {
    let all = owner.list("fieldInstances", |field| {
        Ok(field.get("__value").map(|value| (field.text("__identifier"), value.brief())))
    })?;
    Ok(all.into_iter().flatten().collect())
}

fn level(members: &Members<'_>, has_position: bool, definitions: &Definitions) -> Result<Level> {
    let size = [members.required("pxWid")?.read(COUNT)?, members.required("pxHei")?.read(COUNT)?];
    let mut properties = fields(members)?;
    let position =
        [("world-x", "worldX"), ("world-y", "worldY")].into_iter().filter(|_| has_position);
    for (name, key) in position.chain([("name", "identifier")]) {
        members.get(key).map(|value| properties.entry(name.into()).or_insert(value.text()));
    }
    members.required("layerInstances")?;
    let mut layers = Vec::new();
    members.each("layerInstances", |own| {
        let is_int_grid = own.text("__type") == "IntGrid";
        if is_int_grid && own.get("__tilesetDefUid").is_some() {
            let tiles = layer(&own, false, definitions)?;
            layers.push(Layer { name: format!("{}/tiles", tiles.name), ..tiles });
        }
        layer(&own, is_int_grid, definitions).map(|layer| layers.push(layer))
    })?;
    // The file has the topmost first.
    layers.reverse();
    let grid = definitions.grid.unwrap_or(DEFAULT_GRID).into();
    Ok(Level {
        grid: [grid; 2],
        extent: Extent::Pixels(size),
        properties,
        tilesets: Vec::new(),
        layers,
    })
}

fn layer(members: &Members<'_>, is_int_grid: bool, definitions: &Definitions) -> Result<Layer> {
    let (name, grid) = (members.text("__identifier"), grid_size(members.required("__gridSize")?)?);
    let offset = pair(members, ["__pxTotalOffsetX", "__pxTotalOffsetY"], [0.0; 2])?;
    let [width, height] = ["__cWid", "__cHei"].map(|key| members.required(key)?.read(COUNT));
    let area = Area::new([0, 0], [width?, height?]);
    limits::check_size(area.size())
        .map_err(|error| error.about(format_args!("layer {}", Quoted(&name))))?;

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
        TilesetUse { first_gid: (!is_int_grid).into(), source: TilesetSource::Embedded(tileset) };
    let blocks =
        if members.text("__type") == "Entities" { Vec::new() } else { vec![Block { area, data }] };
    let items = members.list("entityInstances", |own| entity(&own, definitions))?;
    Ok(Layer { name, offset, blocks, items, own: Some((grid, used)), ..Layer::default() })
}

fn int_grid(layer: &Members<'_>, area: Area) -> Result<Data> {
    if let Some(values) = layer.get("intGridCsv").and_then(Json::inside_array) {
        return Ok(Data::Csv(values.into()));
    }
    // Before LDtk 0.8, values were listed by their places and counted from 0.
    layer.required("intGrid")?;
    let cells = layer.list("intGrid", |value| {
        let (place, number): (u32, u16) =
            (value.required("coordId")?.read(COUNT)?, value.required("v")?.read(COUNT)?);
        let width = area.width.max(1);
        Ok((Cell::new((place % width) as i32, (place / width) as i32), u32::from(number) + 1))
    });
    cells.map(Data::Sparse)
}

fn tiles(layer: &Members<'_>, grid: u32) -> Result<Data> {
    let tile = |tile: Members<'_>| {
        let (at, id): (Xy, u32) =
            (tile.required("px")?.read(PAIR)?, tile.get("t").map_or(Ok(0), |id| id.read(COUNT))?);
        let flips: u32 = tile.get("f").map_or(Ok(0), |flips| flips.read(COUNT))?;
        // A rule can nudge its tiles off the grid.
        let cell = at.map(|at| (at / f64::from(grid)).round() as i32);
        Ok((
            cell.into(),
            (id.saturating_add(1) & !FLAGS)
                | ((flips & 1) * FLIPPED_X)
                | (((flips >> 1) & 1) * FLIPPED_Y),
        ))
    };
    Ok(Data::Sparse([layer.list("gridTiles", tile)?, layer.list("autoLayerTiles", tile)?].concat()))
}

fn entity(members: &Members<'_>, definitions: &Definitions) -> Result<Item> {
    let (at, name): (Xy, String) =
        (members.required("px")?.read(PAIR)?, members.text("__identifier"));
    let unknown = EntityKind::default();
    let kind = definitions.entities.get(&members.text("defUid")).unwrap_or(&unknown);
    let pivot = members.get("__pivot").map_or(Ok(kind.pivot), |pivot| pivot.read(PAIR))?;
    let size = pair(members, ["width", "height"], kind.size)?;
    let tags: Vec<String> = match members.get("__tags") {
        Some(own) => definitions.copier.names(own),
        None => kind.tags.iter().map(|tag| definitions.copier.copy(tag)).collect(),
    }?;
    Ok(Item {
        id: members.text("iid"),
        marks: Marks {
            classes: [name.clone()].into_iter().chain(tags).collect(),
            properties: fields(members)?,
            ..Marks::default()
        },
        name,
        position: [0, 1].map(|axis| at[axis] - pivot[axis] * size[axis]),
        size,
        figure: kind.is_round.then(|| Rc::new(Figure::Ellipse)),
        ..Item::default()
    })
}
