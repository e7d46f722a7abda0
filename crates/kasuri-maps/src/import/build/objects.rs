//! Converts object layers to dungeon objects.

use kasuri::Shape;

use super::cells::wall;
use super::gid::ResolvedTile;
use super::matcher::Subject;
use super::{Builder, exported, label};
use crate::error::{Error, ErrorKind, Quoted, Result};
use crate::geometry::{Affine, Primitive, Xy};
use crate::import::WallKind;
use crate::import::level::{EditorLayer, EditorObject};
use crate::model::{Form, Isometric, Object, Role};

impl Builder<'_, '_> {
    pub(super) fn each_object(
        &mut self,
        mut visit: impl FnMut(&mut Self, Object) -> Result<()>,
    ) -> Result<()> {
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
                let objects = self
                    .objects(layer, item, &own_label)
                    .map_err(|error| error.context(own_label()))?;
                objects.into_iter().try_for_each(|object| visit(self, object))?;
            }
        }
        Ok(())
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

    /// A tile object gives one object for each kind of wall among its shapes.
    fn objects(
        &mut self,
        layer: &EditorLayer,
        instance: &EditorObject,
        label: &dyn Fn() -> String,
    ) -> Result<Vec<Object>> {
        let (of_layer, _) = self.matcher.for_layer(self.level, layer);
        let (is_named, needs_contents) =
            (of_layer.is_selected, of_layer.has_all_shapes || self.matcher.needs_contents());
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
        resolved
            .iter()
            .filter_map(ResolvedTile::own_metadata)
            .for_each(|it| item.metadata.inherit(it));
        self.complete(&mut item.metadata)?;
        let (metadata, name, tile) =
            (Some(&item.metadata), Some(&item.name[..]), resolved.as_ref());
        let selection =
            self.matcher.select(self.level, Subject { metadata, name, tile, layer: Some(layer) });
        let [to_screen, from_screen] = self.projection();
        let transform =
            Affine::translation(from_screen.vector(layer.offset)).then(Affine::scale(self.scale));
        let warn = |message: &str| self.report.warn(format!("{}: {message}", label()));
        let exact = self
            .is_exported
            .then(|| exported::take_exact_shapes(&mut item, layer, self.scale, warn));
        let (kind, mut parts) =
            (selection.is_selected.then_some(selection.kind), Vec::<(Option<WallKind>, _)>::new());
        match (exact.transpose()?.flatten(), item.gid) {
            (Some(exact), _) => parts.push((kind, exact)),
            (None, Some(_)) => {
                let (size, placed) = self.place_tile_object(&item, tile);
                let placed = placed.then(from_screen).then(transform);
                let mut is_filled = false;
                if let Some(tile) = tile {
                    let shapes;
                    (shapes, is_filled) = self.selected_shapes(
                        tile,
                        selection,
                        tile.image_transform(size).then(placed),
                    )?;
                    parts.extend(shapes.into_iter().map(|(kind, shapes)| (Some(kind), shapes)));
                }
                if is_filled || parts.is_empty() {
                    parts.push((kind, self.tile_box(size, tile, placed, label)?));
                }
            }
            // Tiled rotates an object in its picture. Without a rotation, the round trip would only add rounding.
            _ if item.degrees.unwrap_or_default() == 0.0 => {
                parts.push((kind, self.shapes_of(&item, Affine::IDENTITY, transform, label)?))
            }
            _ => parts.push((
                kind,
                self.shapes_of(&item, to_screen, from_screen.then(transform), label)?,
            )),
        }
        let is_mapped = parts[0].0.is_some() && !self.is_painting_floor;
        let mapped =
            tile.filter(|_| is_mapped).map(|tile| self.mapped(layer, tile)).transpose()?.flatten();
        let extras = self
            .is_exported
            .then(|| exported::take_extras(&mut item))
            .transpose()?
            .unwrap_or_default();
        let class = item.metadata.class().to_owned();
        let roles = [("spawn", Role::Spawn), ("trigger", Role::Trigger)];
        let own_role = roles
            .into_iter()
            .find(|it| class.eq_ignore_ascii_case(it.0))
            .map_or(Role::Other, |it| it.1);
        let (id, group, properties) = (item.id, layer.name.clone(), item.metadata.properties);
        let whole =
            Object { extras, id, class, group, properties, ..Object::bare(own_role, item.name) };
        let part = |(mut object, (kind, shapes)): (Object, (Option<WallKind>, Vec<Shape>))| {
            let def = kind.map(|kind| {
                mapped
                    .clone()
                    .unwrap_or_else(|| wall(kind, Form::Full, self.registry.dungeon.tile_size()))
            });
            match def.filter(|def| def.is_wall()) {
                _ if shapes.is_empty() => object.role = Role::Other,
                Some(def) => object.role = Role::Wall(self.registry.tile(def)?),
                None => {}
            }
            self.report
                .charge(shapes.len(), object.group.len())
                .map(|()| Object { shapes, ..object })
        };
        std::iter::repeat_n(whole, parts.len()).zip(parts).map(part).collect()
    }

    /// The size of a tile object, and the transform from the bottom left corner of its box to Tiled's picture.
    fn place_tile_object(&self, item: &EditorObject, tile: Option<&ResolvedTile>) -> (Xy, Affine) {
        let own_size = tile.map_or(self.grid, ResolvedTile::size);
        let size = [0, 1]
            .map(|axis| if item.size[axis] == 0.0 { own_size[axis] } else { item.size[axis] });
        let usual = [if self.level.isometric.is_some() { 0.5 } else { 0.0 }, 1.0];
        let [across, down] = tile.and_then(|tile| tile.tileset.anchor).unwrap_or(usual);
        let pose = Affine::pose(
            self.projection()[0].point(item.position),
            item.degrees.unwrap_or_default(),
        );
        (size, Affine::translation([-across * size[0], (1.0 - down) * size[1]]).then(pose))
    }

    /// The box of a tile object. In an isometric map, it is the square of floor that the picture stands on.
    fn tile_box(
        &mut self,
        size: Xy,
        tile: Option<&ResolvedTile>,
        placed: Affine,
        label: &dyn Fn() -> String,
    ) -> Result<Vec<Shape>> {
        let frame =
            tile.map_or(Affine::translation([0.0, -size[1]]), |tile| tile.frame(size)).then(placed);
        let Some(Isometric { tile_size, .. }) = self.level.isometric else {
            return self.shapes_or_warning(&Primitive::Rectangle, size, frame, label);
        };
        let side = size[0] * f64::from(tile_size.y) / f64::from(tile_size.x);
        let diamond =
            self.projection()[0].then(Affine::translation([0.5 * size[0], size[1] - side]));
        self.shapes_or_warning(&Primitive::Rectangle, [side; 2], diamond.then(frame), label)
    }
}
