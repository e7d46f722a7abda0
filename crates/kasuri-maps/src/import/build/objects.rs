//! Converts object layers to dungeon objects.

use kasuri::Shape;

use super::gid::ResolvedTile;
use super::{Builder, exported, label};
use crate::error::{Error, ErrorKind, Quoted, Result};
use crate::geometry::{Affine, Primitive};
use crate::import::level::{EditorLayer, EditorObject};
use crate::model::{Dungeon, Object, Role};

impl Builder<'_> {
    pub(super) fn objects(&mut self) -> Result<Vec<Object>> {
        let mut objects = Vec::new();
        for layer in &self.level.layers {
            for (index, item) in layer.objects.iter().enumerate() {
                let own_label = || {
                    let name = if item.name.is_empty() {
                        String::new()
                    } else {
                        format!(" ({})", Quoted(&item.name))
                    };
                    let id = if item.id.is_empty() {
                        format!("at index {index}")
                    } else {
                        item.id.clone()
                    };
                    format!("{}: object {id}{name}", label(layer))
                };
                objects.push(
                    self.object(layer, item, &own_label)
                        .map_err(|error| error.context(own_label()))?,
                );
            }
        }
        Ok(objects)
    }

    /// Returns the error of a referenced file if the walls depend on that file, and otherwise
    /// warns.
    fn fail_or_warn(&mut self, error: Error, is_needed: bool, outcome: String) -> Result<()> {
        if is_needed {
            return Err(error);
        }
        self.report.warn(format!("{error}; {outcome}"));
        Ok(())
    }

    fn object(
        &mut self,
        layer: &EditorLayer,
        instance: &EditorObject,
        label: &dyn Fn() -> String,
    ) -> Result<Object> {
        let (is_named, needs_contents) =
            (self.matcher.names_layer(self.level, layer), self.matcher.needs_contents());
        let mut item = self.with_template(instance).or_else(|error| {
            let is_needed = is_named || needs_contents || !matches!(error.kind(), ErrorKind::Io(_));
            self.fail_or_warn(
                error,
                is_needed,
                "its objects have only what the map gives them".into(),
            )
            .map(|()| instance.clone())
        })?;
        let resolved =
            match item.gid.map(|gid| self.resolve_gid(gid, item.tileset.as_ref())).transpose() {
                Ok(resolved) => resolved,
                Err(error) => {
                    let is_needed = needs_contents
                        || (is_named && (item.size.contains(&0.0) || self.mapper.is_some()));
                    self.fail_or_warn(
                        error,
                        is_needed,
                        "objects with its tiles are placed by their bottom left corners".into(),
                    )?;
                    None
                }
            };
        if let Some(metadata) = resolved.as_ref().and_then(ResolvedTile::metadata) {
            self.report.charge(0, metadata.bytes())?;
            item.metadata.inherit(metadata);
        }
        let transform = Affine::translation(layer.offset).then(Affine::scale(self.scale));
        let mut is_wall = self.selects(layer, Some(&item.metadata), resolved.as_ref());
        let warn = |message: &str| self.report.warn(format!("{}: {message}", label()));
        let exact = self
            .is_exported
            .then(|| exported::take_exact_shapes(&mut item, layer, self.scale, warn));
        let shapes = match (exact.transpose()?.flatten(), item.gid) {
            (Some(exact), _) => exact,
            (None, Some(_)) => {
                self.tile_object(&item, resolved.as_ref(), transform, &mut is_wall, label)?
            }
            (None, None) => self.shapes_of(&item, Affine::IDENTITY, transform, label)?,
        };
        let role =
            match resolved.filter(|_| is_wall).and_then(|resolved| self.mapped(layer, &resolved)) {
                _ if shapes.is_empty() => Role::Other,
                Some(def) if def.is_wall() => Role::Wall(self.registry.tile(def)?),
                None if is_wall => Role::Wall(Dungeon::WALL),
                _ if item.metadata.class().eq_ignore_ascii_case("spawn") => Role::Spawn,
                _ if item.metadata.class().eq_ignore_ascii_case("trigger") => Role::Trigger,
                _ => Role::Other,
            };
        let (class, group) = (item.metadata.class().to_owned(), layer.name.clone());
        self.report.charge(shapes.len(), group.len())?;
        let extras = self.is_exported.then(|| exported::take_extras(&mut item)).transpose()?;
        Ok(Object {
            extras: extras.unwrap_or_default(),
            id: item.id,
            class,
            group,
            shapes,
            properties: item.metadata.properties,
            ..Object::bare(role, item.name)
        })
    }

    /// The shapes of a tile object. If rules select collision shapes on its tile, the object is a
    /// wall with those shapes. Otherwise its shape is its box.
    fn tile_object(
        &mut self,
        item: &EditorObject,
        resolved: Option<&ResolvedTile>,
        transform: Affine,
        is_wall: &mut bool,
        label: &dyn Fn() -> String,
    ) -> Result<Vec<Shape>> {
        let own_size = resolved.map_or(self.grid, ResolvedTile::size);
        let size = [0, 1]
            .map(|axis| if item.size[axis] == 0.0 { own_size[axis] } else { item.size[axis] });
        let [across, down] = resolved.map_or([0.0, 1.0], |resolved| resolved.tileset.anchor);
        let corner = Affine::translation([-across * size[0], (1.0 - down) * size[1]]);
        let transform = corner
            .then(Affine::pose(item.position, item.degrees.unwrap_or_default()))
            .then(transform);
        if let Some(resolved) = resolved.filter(|_| !*is_wall) {
            let shapes =
                self.tile_shapes(resolved, resolved.image_transform(size).then(transform))?;
            if !shapes.is_empty() {
                *is_wall = true;
                return Ok(shapes);
            }
        }
        let frame =
            resolved.map_or(Affine::translation([0.0, -size[1]]), |resolved| resolved.frame(size));
        self.shapes_or_warning(&Primitive::Rectangle, size, frame.then(transform), label)
    }
}
