//! What stands in a dungeon besides its tiles.

use std::fmt;

use kasuri::tiles::Tile;
use kasuri::{Aabb, Shape, Vec2};

use super::{Area, Extras, Properties};
use crate::error::{Error, Quoted, Result};

/// A named rectangle of cells. It only describes them: the tiles say where the walls are.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Room {
    /// Its name, which may be empty.
    pub name: String,
    /// Its cells.
    pub area: Area,
    /// The game's own values.
    pub properties: Properties,
    /// What else its element had.
    pub extras: Extras,
}

impl Room {
    /// A room with no name.
    pub fn new(area: Area) -> Self {
        Self { name: String::new(), area, properties: Properties::new(), extras: Extras::default() }
    }
}

/// What an [`Object`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// Where a player, an enemy or an item appears.
    Spawn,
    /// A place that the game watches.
    Trigger,
    /// A wall that stands free of the grid. It blocks the layers that this tile does.
    Wall(Tile),
    /// Anything else.
    Other,
}

/// A spawn point, a trigger, a wall shape or anything else that has a place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// What it is for.
    pub role: Role,
    /// Its name, which may be empty and need not be unique.
    pub name: String,
    /// What sort of thing it is to the game, such as "goblin". It may be empty.
    pub class: String,
    /// What other objects' properties call it, such as its id in Tiled. It may be empty.
    pub id: String,
    /// What it belongs to, such as its layer in an editor. It may be empty.
    pub group: String,
    /// Its parts, in world units. A spawn point has one [`Point`](kasuri::Point).
    pub shapes: Vec<Shape>,
    /// The game's own values.
    pub properties: Properties,
    /// What else its element had.
    pub extras: Extras,
}

impl Object {
    /// An object of one shape.
    pub fn new(role: Role, name: impl Into<String>, shape: impl Into<Shape>) -> Self {
        Self { shapes: vec![shape.into()], ..Self::bare(role, name.into()) }
    }

    pub(crate) fn bare(role: Role, name: String) -> Self {
        let (class, id, group, shapes, properties, extras) = Default::default();
        Self { role, name, class, id, group, shapes, properties, extras }
    }

    /// The middle of the box around its shapes. With none, it is (0, 0).
    pub fn position(&self) -> Vec2 {
        self.bounds().map_or(Vec2::ZERO, |bounds| bounds.center())
    }

    /// The box around its shapes, if it has any.
    pub fn bounds(&self) -> Option<Aabb> {
        self.shapes.iter().map(Shape::bounds).reduce(Aabb::union)
    }

    /// Only an object with no role may have no shape.
    pub(crate) fn check_place(&self) -> Result<()> {
        let has_place = self.role == Role::Other || !self.shapes.is_empty();
        has_place.then_some(()).ok_or_else(|| Error::invalid("it has no shape"))
    }

    /// What messages call the object at a place in the list.
    pub(crate) fn label(&self, index: usize) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            write!(f, "object {index}")?;
            let name = [&self.name, &self.class].into_iter().find(|name| !name.is_empty());
            name.map_or(Ok(()), |name| write!(f, " ({})", Quoted(name)))
        })
    }
}
