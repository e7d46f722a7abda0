//! From object layers to objects.

use kasuri::Shape;

use super::sprite::Sprite;
use super::{Builder, exported, label};
use crate::error::{Error, ErrorKind, Quoted, Result};
use crate::figures::{Affine, Figure};
use crate::import::level::{Item, Layer};
use crate::model::{Dungeon, Object, Role};

impl Builder<'_> {
    pub(super) fn objects(&mut self) -> Result<Vec<Object>> {
        let mut objects = Vec::new();
        for layer in &self.level.layers {
            for (index, item) in layer.items.iter().enumerate() {
                let own_label = || {
                    let name = if item.name.is_empty() {
                        String::new()
                    } else {
                        format!(" ({})", Quoted(&item.name))
                    };
                    let id = if item.id.is_empty() {
                        format!("at place {index}")
                    } else {
                        item.id.clone()
                    };
                    format!("{}: object {id}{name}", label(layer))
                };
                objects.push(
                    self.object(layer, item, &own_label)
                        .map_err(|error| error.about(own_label()))?,
                );
            }
        }
        Ok(objects)
    }

    /// Passes on the error of a missing file if the walls depend on it, and otherwise warns.
    fn excuse(&mut self, error: Error, is_needed: bool, outcome: String) -> Result<()> {
        if is_needed {
            return Err(error);
        }
        self.report.warn(format!("{error}; {outcome}"));
        Ok(())
    }

    fn object(&mut self, layer: &Layer, own: &Item, label: &dyn Fn() -> String) -> Result<Object> {
        let (is_named, looks_inside) =
            (self.chooser.names(self.level, layer), self.chooser.looks_inside());
        let mut item = self.completed(own).or_else(|error| {
            let is_needed = is_named || looks_inside || !matches!(error.kind(), ErrorKind::Io(_));
            self.excuse(error, is_needed, "its objects have only what the map gives them".into())
                .map(|()| own.clone())
        })?;
        let sprite = match item.gid.map(|gid| self.sprite(gid, item.tileset.as_ref())).transpose() {
            Ok(sprite) => sprite,
            Err(error) => {
                let is_needed = looks_inside
                    || (is_named && (item.size.contains(&0.0) || self.mapper.is_some()));
                self.excuse(
                    error,
                    is_needed,
                    "objects with its tiles are placed by their bottom left corners".into(),
                )?;
                None
            }
        };
        if let Some(marks) = sprite.as_ref().and_then(Sprite::marks) {
            self.report.spend(0, marks.bytes())?;
            item.marks.inherit(marks);
        }
        let place = Affine::shift(layer.offset).then(Affine::scale(self.scale));
        let mut is_wall = self.chooses(layer, Some(&item.marks), sprite.as_ref());
        let warn = |message: &str| self.report.warn(format!("{}: {message}", label()));
        let exact = self
            .is_exported
            .then(|| exported::take_exact_shapes(&mut item, layer, self.scale, warn));
        let shapes = match (exact.transpose()?.flatten(), item.gid) {
            (Some(exact), _) => exact,
            (None, Some(_)) => {
                self.tile_object(&item, sprite.as_ref(), place, &mut is_wall, label)?
            }
            (None, None) => self.shapes_of(&item, Affine::IDENTITY, place, label)?,
        };
        let role = match sprite.filter(|_| is_wall).and_then(|sprite| self.mapped(layer, &sprite)) {
            _ if shapes.is_empty() => Role::Other,
            Some(def) if def.is_wall() => Role::Wall(self.kinds.tile(def)?),
            None if is_wall => Role::Wall(Dungeon::WALL),
            _ if item.marks.class().eq_ignore_ascii_case("spawn") => Role::Spawn,
            _ if item.marks.class().eq_ignore_ascii_case("trigger") => Role::Trigger,
            _ => Role::Other,
        };
        let (class, group) = (item.marks.class().to_owned(), layer.name.clone());
        self.report.spend(shapes.len(), group.len())?;
        Ok(Object {
            id: item.id,
            class,
            group,
            shapes,
            properties: item.marks.properties,
            ..Object::bare(role, item.name)
        })
    }

    /// The shapes on its tile that the rules choose, which make it a wall; or else its box.
    fn tile_object(
        &mut self,
        item: &Item,
        sprite: Option<&Sprite>,
        place: Affine,
        is_wall: &mut bool,
        label: &dyn Fn() -> String,
    ) -> Result<Vec<Shape>> {
        let own_size = sprite.map_or(self.grid, Sprite::size);
        let size = [0, 1]
            .map(|axis| if item.size[axis] == 0.0 { own_size[axis] } else { item.size[axis] });
        let [across, down] = sprite.map_or([0.0, 1.0], |sprite| sprite.tileset.anchor);
        let corner = Affine::shift([-across * size[0], (1.0 - down) * size[1]]);
        let place =
            corner.then(Affine::pose(item.position, item.degrees.unwrap_or_default())).then(place);
        if let Some(sprite) = sprite.filter(|_| !*is_wall) {
            let shapes = self.tile_shapes(sprite, sprite.drawing(size).then(place))?;
            if !shapes.is_empty() {
                *is_wall = true;
                return Ok(shapes);
            }
        }
        let frame = sprite.map_or(Affine::shift([0.0, -size[1]]), |sprite| sprite.frame(size));
        self.usable(&Figure::Rectangle, size, frame.then(place), label)
    }
}
