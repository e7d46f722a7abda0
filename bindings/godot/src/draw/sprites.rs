//! Draws many copies of one picture through a `MultiMesh`.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, f64x2};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, AtlasTexture, Engine, MultiMesh, Texture2D};
use godot::prelude::*;
use kasuri_game::{MAX_COORDINATE, Shape};

use crate::convert::{Origin, vector};

/// The floats of one instance: the two rows of its transform, each with an unused z.
const STRIDE: usize = 8;

#[derive(PartialEq)]
pub enum Look {
    /// The corners of the picture and of its part of the texture.
    Picture {
        texture: Gd<Texture2D>,
        corners: Rect2,
        uv: Rect2,
    },
    Shape(Shape),
}

/// A position in the space, and the two axes.
pub struct Sprite {
    pub position: [f32; 2],
    pub x: [f32; 2],
    pub y: [f32; 2],
}

pub struct Sprites {
    multimesh: Gd<MultiMesh>,
    buffer: PackedFloat32Array,
    look: Option<Look>,
}

/// How far the picture is between the last two steps, if the project interpolates.
pub fn interpolation_fraction(node: &Gd<Node2D>) -> Option<f32> {
    node.is_physics_interpolated_and_enabled()
        .then(|| Engine::singleton().get_physics_interpolation_fraction() as f32)
}

/// The part of a buffer that is still to be written.
pub struct Rows<'a>(&'a mut [[f32; STRIDE]]);

impl Rows<'_> {
    pub fn extend(&mut self, sprites: impl ExactSizeIterator<Item = Sprite>) {
        let rows = self.0.split_off_mut(..sprites.len()).expect("the buffer has room for all");
        dispatch!(Level::baseline(), simd => fill(simd, rows, sprites));
    }
}

/// The compiler would store each float alone, and stores are what limits this loop.
#[inline(always)]
fn fill<S: Simd>(simd: S, rows: &mut [[f32; STRIDE]], sprites: impl Iterator<Item = Sprite>) {
    for (row, Sprite { position, x, y }) in rows.iter_mut().zip(sprites) {
        let even = f32x4::simd_from(simd, [x[0], x[1], 0.0, 0.0]);
        let odd = f32x4::simd_from(simd, [y[0], y[1], position[0], position[1]]);
        let (axes, offsets) = even.interleave(odd);
        let (first, second) = axes.bitcast::<f64x2<S>>().interleave(offsets.bitcast::<f64x2<S>>());
        first.bitcast::<f32x4<S>>().store_slice(&mut row[..4]);
        second.bitcast::<f32x4<S>>().store_slice(&mut row[4..]);
    }
}

impl Look {
    pub fn of_texture(texture: &Gd<Texture2D>, scale: Vector2) -> Self {
        // A mesh gets the whole of an atlas, so the region must become its texture coordinates.
        let atlas = texture.clone().try_cast::<AtlasTexture>().ok();
        let part = atlas
            .and_then(|it| Some((it.get_atlas()?, it.get_region())))
            .filter(|it| it.1.has_area());
        let (texture, region) = part
            .unwrap_or_else(|| (texture.clone(), Rect2::new(Vector2::ZERO, texture.get_size())));
        let (whole, size) = (texture.get_size().coord_max(Vector2::ONE), region.size * scale);
        Self::Picture {
            texture,
            corners: Rect2::new(-size / 2.0, size),
            uv: Rect2::new(region.position / whole, region.size / whole),
        }
    }

    fn mesh(&self) -> Gd<ArrayMesh> {
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
        let mut set = |array: ArrayType, points: PackedVector2Array| {
            arrays.set(array.ord() as usize, &points.to_variant())
        };
        match self {
            Self::Picture { corners, uv, .. } => {
                let quad = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
                let triangles = |it: &Rect2| {
                    quad.map(|(x, y)| it.position + it.size * Vector2::new(x, y)).into()
                };
                set(ArrayType::VERTEX, triangles(corners));
                set(ArrayType::TEX_UV, triangles(uv));
            }
            Self::Shape(shape) => {
                let (bounds, center) = (shape.bounds(), vector(shape.bounds().center()));
                let lines = super::outlines([shape.clone()], bounds.grown(1.0)).unwrap_or_default();
                let fan = lines.iter().flat_map(|line| [center, vector(line.a), vector(line.b)]);
                // A surface must not be empty.
                set(ArrayType::VERTEX, fan.chain([center; 3]).collect());
            }
        }
        let mut mesh = ArrayMesh::new_gd();
        mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
        mesh
    }
}

impl Default for Sprites {
    fn default() -> Self {
        let mut multimesh = MultiMesh::new_gd();
        // Otherwise Godot would compute the bounds of all instances in every frame.
        let reach = Vector3::new(MAX_COORDINATE, MAX_COORDINATE, 1.0) / 64.0;
        multimesh.set_custom_aabb(Aabb::new(-reach, reach * 2.0));
        Self { multimesh, buffer: PackedFloat32Array::new(), look: None }
    }
}

impl Sprites {
    pub fn multimesh(&self) -> Gd<MultiMesh> {
        self.multimesh.clone()
    }

    /// Call it while the node draws. `write` adds `count` sprites.
    pub fn draw(
        &mut self,
        node: &mut Gd<Node2D>,
        look: Look,
        origin: Origin,
        count: usize,
        write: impl FnOnce(Rows<'_>),
    ) {
        let capacity = self.buffer.len() / STRIDE;
        // Godot takes only a whole buffer, so a spare part costs time in every frame.
        if count > capacity || capacity > 2 * count + 256 {
            let capacity = count + count / 16 + 64;
            self.buffer.resize(capacity * STRIDE);
            self.multimesh.set_instance_count(capacity as i32);
        }
        if self.look.as_ref() != Some(&look) {
            self.multimesh.set_mesh(&look.mesh());
        }
        self.multimesh.set_visible_instance_count(count as i32);
        let transform = node.get_global_transform();
        if count > 0 && transform.determinant() != 0.0 {
            write(Rows(self.buffer.as_mut_slice().as_chunks_mut().0));
            self.multimesh.set_buffer(&self.buffer);
            node.draw_set_transform_matrix(
                transform.affine_inverse().translated_local(vector(origin.0)),
            );
            let texture =
                if let Look::Picture { texture, .. } = &look { Some(texture) } else { None };
            node.draw_multimesh(&self.multimesh, texture);
            node.draw_set_transform_matrix(Transform2D::IDENTITY);
        }
        self.look = Some(look);
    }
}
