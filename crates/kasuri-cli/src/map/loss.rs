//! Detects when an output format cannot hold the whole map.

use kasuri_maps::{Dungeon, Error, Extras, Format};

/// The warning to print if the saved file would not load as the same map.
pub fn warning(dungeon: &Dungeon, format: Format) -> Option<&'static str> {
    (format == Format::Rows && !fits_in_rows(dungeon).unwrap_or(false))
        .then_some("has only the rows; XML would keep the rest of the map")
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

/// Whether `extras` holds nothing. Comments are checked separately, because `==` ignores them.
fn is_empty(extras: &Extras) -> bool {
    *extras == Extras::default() && extras.comments().next().is_none()
}
