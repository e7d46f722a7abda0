//! Detects when an output format cannot hold the whole map.

use kasuri_maps::{Dungeon, Error, Extras, Format};

/// The warning to print if the saved file would not load as the same map.
pub fn warning(dungeon: &Dungeon, format: Format) -> Option<&'static str> {
    match format {
        Format::Rows if !fits_in_rows(dungeon).unwrap_or(false) => {
            Some("has only the rows; XML would keep the rest of the map")
        }
        Format::Tmx if !fits_in_tmx(dungeon).unwrap_or(false) => {
            Some("does not hold all of the map, such as comments or unknown elements; XML would")
        }
        _ => None,
    }
}

fn fits_in_rows(dungeon: &Dungeon) -> Result<bool, Error> {
    let (plain, area) = (Dungeon::from_bytes("#")?, dungeon.area());
    Ok(!dungeon.is_chunked()
        && [area.x, area.y] == [0, 0]
        && dungeon.tile_size() == plain.tile_size()
        && dungeon.outside() == plain.outside()
        && dungeon.tiles() == plain.tiles()
        && is_empty(&dungeon.extras)
        && dungeon.rooms.is_empty()
        && dungeon.objects.is_empty()
        && dungeon.properties.is_empty())
}

fn fits_in_tmx(dungeon: &Dungeon) -> Result<bool, Error> {
    let of_rooms = dungeon.rooms.iter().map(|room| &room.extras);
    let of_objects = dungeon.objects.iter().map(|object| &object.extras);
    if of_rooms.chain(of_objects).any(|extras| !is_empty(extras)) {
        return Ok(false);
    }
    // `Extras` does not expose which extras belong to cells. So the map's extras are tested by a
    // round trip of a one-cell map.
    let mut probe = Dungeon::from_bytes("#")?;
    (probe.extras, probe.properties) = (dungeon.extras.clone(), dungeon.properties.clone());
    let again = Dungeon::from_bytes(probe.to_tmx()?)?;
    Ok(again == probe && again.extras.comments().eq(probe.extras.comments()))
}

/// Whether `extras` holds nothing. Comments are checked separately, because `==` ignores them.
fn is_empty(extras: &Extras) -> bool {
    *extras == Extras::default() && extras.comments().next().is_none()
}
