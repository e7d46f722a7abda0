//! The layer and property names that the importer uses to recognise an exported map.

// Layer names.
pub(crate) const TILES: &str = "tiles";
pub(crate) const ROOMS: &str = "rooms";
pub(crate) const WALLS: &str = "walls";
pub(crate) const TRIGGERS: &str = "triggers";
pub(crate) const OTHERS: &str = "objects";
pub(crate) const SPAWNS: &str = "spawns";

/// Map property: the dungeon's XML, without what TMX stores itself.
pub(crate) const SKELETON: &str = "kasuri.dungeon";
/// Tile or wall object property: the symbol of its kind of tile.
pub(crate) const SYMBOL: &str = "kasuri.tile";
/// Object property: the exact shape, as XML.
pub(crate) const SHAPE: &str = "kasuri.shape";
/// Object property: `Object::id`.
pub(crate) const ID: &str = "kasuri.id";
/// Object property: `Object::group`.
pub(crate) const GROUP: &str = "kasuri.group";
/// Object property: the index of the shape, if the object has several.
pub(crate) const PART: &str = "kasuri.part";
/// Object property: the unknown XML and the comments, as XML.
pub(crate) const EXTRAS: &str = "kasuri.extras";
pub(super) const RESERVED: [&str; 7] = [SKELETON, SYMBOL, SHAPE, ID, GROUP, PART, EXTRAS];
