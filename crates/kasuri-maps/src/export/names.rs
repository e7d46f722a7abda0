//! The names in an exported map, by which it is read back.

/// The layers.
pub(crate) const TILES: &str = "tiles";
pub(crate) const ROOMS: &str = "rooms";
pub(crate) const WALLS: &str = "walls";
pub(crate) const TRIGGERS: &str = "triggers";
pub(crate) const OTHERS: &str = "objects";
pub(crate) const SPAWNS: &str = "spawns";

/// Of the map: the dungeon's XML without cells, rooms and objects.
pub(crate) const SKELETON: &str = "kasuri.dungeon";
/// Of a tile or a wall object: the symbol of its kind.
pub(crate) const SYMBOL: &str = "kasuri.tile";
/// Of an object: its exact shape as XML, its own id and group, and which of several shapes it is.
pub(crate) const SHAPE: &str = "kasuri.shape";
pub(crate) const ID: &str = "kasuri.id";
pub(crate) const GROUP: &str = "kasuri.group";
pub(crate) const PART: &str = "kasuri.part";
pub(super) const RESERVED: [&str; 6] = [SKELETON, SYMBOL, SHAPE, ID, GROUP, PART];
