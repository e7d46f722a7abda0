//! Rooms and objects.

use std::fmt;

use kasuri::tiles::Tile;
use kasuri::{Aabb, Shape, Vec2};

use super::{Area, Extras, Properties};
use crate::error::{Error, Quoted, Result};

/// A named rectangle of cells. A room is only a label: the tiles define the walls.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Room {
    /// The room's name, which may be empty.
    pub name: String,
    /// The room's cells.
    pub area: Area,
    /// The game's custom properties.
    pub properties: Properties,
    /// The unknown XML and the comments of the room's element.
    pub extras: Extras,
}

impl Room {
    /// Creates a room with no name.
    pub fn new(area: Area) -> Self {
        Self { name: String::new(), area, properties: Properties::new(), extras: Extras::default() }
    }
}

/// The purpose of an [`Object`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A spawn point, where a player, an enemy or an item appears.
    Spawn,
    /// A region that the game tests for overlaps.
    #[doc(alias = "sensor")]
    Trigger,
    /// A wall that is not aligned to the grid. It blocks the same layers as the given tile.
    Wall(Tile),
    /// Anything else.
    Other,
}

/// A spawn point, a trigger, a wall shape or any other entity in a map.
#[doc(alias = "entity")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// The object's purpose.
    pub role: Role,
    /// The object's name, which may be empty and need not be unique.
    pub name: String,
    /// The object's type in the game, such as "goblin". It may be empty.
    pub class: String,
    /// The id by which properties refer to the object, such as its id in Tiled. It may be empty.
    pub id: String,
    /// The object's group, such as its layer in an editor. It may be empty.
    pub group: String,
    /// The object's shapes, in world units. A spawn point has one [`Point`](kasuri::Point).
    pub shapes: Vec<Shape>,
    /// The game's custom properties.
    pub properties: Properties,
    /// The unknown XML and the comments of the object's element.
    pub extras: Extras,
}

impl Object {
    /// Creates an object with one shape.
    pub fn new(role: Role, name: impl Into<String>, shape: impl Into<Shape>) -> Self {
        Self { shapes: vec![shape.into()], ..Self::bare(role, name.into()) }
    }

    pub(crate) fn bare(role: Role, name: String) -> Self {
        let (class, id, group, shapes, properties, extras) = Default::default();
        Self { role, name, class, id, group, shapes, properties, extras }
    }

    /// The centre of the object's [bounds](Self::bounds), or (0, 0) if it has no shapes.
    pub fn position(&self) -> Vec2 {
        self.bounds().map_or(Vec2::ZERO, |bounds| bounds.center())
    }

    /// The bounding box of the object's shapes, if it has any.
    pub fn bounds(&self) -> Option<Aabb> {
        self.shapes.iter().map(Shape::bounds).reduce(Aabb::union)
    }

    /// Fails if the object has no shape, unless its role is `Other`.
    pub(crate) fn check_has_shape(&self) -> Result<()> {
        let has_place = self.role == Role::Other || !self.shapes.is_empty();
        has_place.then_some(()).ok_or_else(|| Error::invalid("it has no shape"))
    }

    /// The object's name in messages. `index` is its index in `Dungeon::objects`.
    pub(crate) fn label(&self, index: usize) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            write!(f, "object {index}")?;
            let name = [&self.name, &self.class].into_iter().find(|name| !name.is_empty());
            name.map_or(Ok(()), |name| write!(f, " ({})", Quoted(name)))
        })
    }
}
