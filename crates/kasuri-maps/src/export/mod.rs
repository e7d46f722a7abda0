//! Export to Tiled's TMX.

pub(crate) mod names;
mod objects;
mod properties;
mod tileset;

use std::fmt::Write;

use kasuri::tiles::{Cell, Chunk};
use properties::{pairs, write_properties};

use crate::error::Result;
use crate::geometry::Xy;
use crate::model::{Area, Cells, Dungeon};
use crate::xml::XmlWriter;

/// The range of integer tile sizes that are exported as one pixel per world unit. Other tiles are
/// scaled to a width of `DEFAULT_PIXELS`.
const PIXELS: [f32; 2] = [4.0, 256.0];
const DEFAULT_PIXELS: f32 = 16.0;

impl Dungeon {
    /// Exports the dungeon as one Tiled map, with an embedded tileset and images. The map loads
    /// again as the same dungeon, with any changes made in Tiled.
    ///
    /// # Errors
    /// The same as for [`to_xml`](Self::to_xml). Also if a property's name is reserved by Kasuri or
    /// longer than 1,024 bytes, or if the tiles and extras take over 128 MiB as XML.
    #[doc(alias = "export", alias = "tiled")]
    pub fn to_tmx(&self) -> Result<String> {
        crate::limits::check_objects(self.rooms.len() + self.objects.len())?;
        let (area, size, mut out) = (self.area(), self.tile_size(), XmlWriter::new());
        let is_fit = size
            .to_array()
            .iter()
            .all(|side| side.fract() == 0.0 && (PIXELS[0]..=PIXELS[1]).contains(side));
        let height = (DEFAULT_PIXELS * size.y / size.x).round().clamp(1.0, PIXELS[1]);
        let pixels =
            if is_fit { size.to_array() } else { [DEFAULT_PIXELS, height] }.map(|side| side as u32);
        let scale: Xy =
            [0, 1].map(|axis| f64::from(size.to_array()[axis]) / f64::from(pixels[axis]));
        let is_infinite = self.is_chunked() || (area.x, area.y) != (0, 0);
        let shown = if is_infinite { [Chunk::SIDE as u32; 2] } else { [area.width, area.height] };

        out.start("map").attribute("version", "1.8").attribute("orientation", "orthogonal");
        out.attribute("renderorder", "right-down")
            .attribute("width", shown[0])
            .attribute("height", shown[1]);
        out.attribute("tilewidth", pixels[0])
            .attribute("tileheight", pixels[1])
            .attribute("infinite", u8::from(is_infinite));
        out.attribute("nextlayerid", 2 + objects::LAYERS.len())
            .attribute("nextobjectid", 1 + objects::count(self));
        let skeleton = self.skeleton()?;
        let custom = pairs(&self.properties)?;
        write_properties(&mut out, custom.chain([(names::SKELETON, skeleton.as_str())]))?;
        tileset::write(&mut out, self, pixels)?;
        out.start("layer").attribute("id", 1).attribute("name", names::TILES);
        out.attribute("width", shown[0])
            .attribute("height", shown[1])
            .start("data")
            .attribute("encoding", "csv");
        if is_infinite {
            for Cell { x, y } in self.chunks().into_iter().map(|chunk| chunk.cell(0)) {
                out.start("chunk")
                    .attribute("x", x)
                    .attribute("y", y)
                    .attribute("width", shown[0])
                    .attribute("height", shown[1]);
                self.write_csv(&mut out, Area::new([x, y], shown))?;
                out.end();
            }
        } else {
            self.write_csv(&mut out, area)?;
        }
        out.end();
        out.end();
        objects::write(&mut out, self, scale)?;
        out.end();
        out.finish_document()
    }

    /// The dungeon's XML without the cells, rooms, objects and properties, which TMX stores itself.
    /// Cells and properties stay if they hold extras.
    fn skeleton(&self) -> Result<String> {
        let mut skeleton = Self::chunked(self.tile_size())?;
        self.tiles()[Self::BUILT_IN..]
            .iter()
            .try_for_each(|tile| skeleton.define(tile.clone()).map(drop))?;
        skeleton.set_outside(self.outside())?;
        skeleton.extras = self.extras.clone();
        skeleton.properties = self.extras.holders_among(&self.properties);
        if self.extras.has_cells() {
            skeleton.cells = self.cells.clone();
        } else if !self.is_chunked() {
            skeleton.cells = Cells::Grid(Area::new([0, 0], [1, 1]), vec![Self::WALL]);
        }
        skeleton.to_xml()
    }

    fn write_csv(&self, out: &mut XmlWriter, area: Area) -> Result<()> {
        let mut cells = area.cells().peekable();
        let mut row = String::new();
        while let Some(cell) = cells.next() {
            let gid = self.cells.get(cell).map_or(0, |tile| u32::from(tile.number()) + 1);
            // Writing to a `String` cannot fail.
            let _ = write!(row, "{gid}{}", if cells.peek().is_some() { "," } else { "" });
            if cells.peek().is_none_or(|next| next.y != cell.y) {
                out.raw_line(&row).check()?;
                row.clear();
            }
        }
        Ok(())
    }
}
