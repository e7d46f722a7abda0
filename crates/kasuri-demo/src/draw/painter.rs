//! Batched drawing of triangles. Soft edges and glows come from one small generated texture.

use std::collections::HashSet;

use anyhow::{Result, anyhow};
use kasuri::{Aabb, Circle, Shape, Vec2};
use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, Equation, PipelineParams, ShaderSource,
};
use macroquad::prelude::{
    Material, MaterialParams, Mesh, Texture2D, Vec4, Vertex, draw_mesh, gl_use_default_material,
    gl_use_material, load_material, vec2, vec3,
};

use super::color::Rgba;
use super::outline::Outline;

pub const BATCH_VERTICES: usize = 1 << 14;
pub const BATCH_INDICES: usize = 3 * BATCH_VERTICES / 2;
const SPRITE_SIDE: u16 = 64;
/// The fraction of the disc sprite's radius that is fully opaque.
const DISC_SOLID_FRACTION: f32 = 0.72;

const VERTEX_SHADER: &str = "#version 100
attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0;
varying mediump vec2 uv; varying lowp vec4 color;
uniform mat4 Model; uniform mat4 Projection;
void main() { gl_Position = Projection * Model * vec4(position, 1); color = color0 / 255.0; uv = texcoord; }";
const FRAGMENT_SHADER: &str = "#version 100
varying mediump vec2 uv; varying lowp vec4 color;
uniform sampler2D Texture;
void main() { gl_FragColor = color * texture2D(Texture, uv); }";

#[derive(Clone, Copy)]
pub enum Sprite {
    Disc,
    Glow,
}

pub struct Painter {
    mesh: Mesh,
    material: Material,
    /// A scene position is drawn at `position * zoom + offset`. Line widths are in screen units.
    pub zoom: f32,
    offset: Vec2,
    /// The scale from screen units to window coordinates.
    pub window_scale: f32,
    /// The characters that are in the font's atlas, each with its size in pixels.
    pub glyphs: HashSet<(char, u16)>,
}

/// Generates the texture: the disc sprite on the left, and the glow sprite on the right.
fn sprites() -> Texture2D {
    let side = f32::from(SPRITE_SIDE);
    let texel = |x: u16, y: u16| {
        let [across, down] =
            [x % SPRITE_SIDE, y].map(|at| (2.0 * f32::from(at) + 1.0) / (side - 1.0) - 1.0);
        let falloff = (1.0 - Vec2::new(across, down).length()).max(0.0);
        let alpha = if x < SPRITE_SIDE {
            (falloff / (1.0 - DISC_SOLID_FRACTION)).min(1.0)
        } else {
            falloff * falloff
        };
        [(255.0 * alpha) as u8; 4]
    };
    let bytes: Vec<u8> = (0..SPRITE_SIDE)
        .flat_map(|y| (0..2 * SPRITE_SIDE).flat_map(move |x| texel(x, y)))
        .collect();
    Texture2D::from_rgba8(2 * SPRITE_SIDE, SPRITE_SIDE, &bytes)
}

impl Painter {
    pub fn new() -> Result<Self> {
        let blend = BlendState::new(
            Equation::Add,
            BlendFactor::One,
            BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
        );
        let pipeline_params =
            PipelineParams { color_blend: Some(blend), ..PipelineParams::default() };
        let shaders = ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: FRAGMENT_SHADER };
        let material =
            load_material(shaders, MaterialParams { pipeline_params, ..MaterialParams::default() });
        let mesh = Mesh { vertices: Vec::new(), indices: Vec::new(), texture: Some(sprites()) };
        Ok(Self {
            mesh,
            material: material.map_err(|error| anyhow!("the shaders failed: {error}"))?,
            zoom: 1.0,
            offset: Vec2::ZERO,
            window_scale: 1.0,
            glyphs: HashSet::new(),
        })
    }

    /// Sets the camera, so that the scene's `position` is drawn at `screen_position`.
    pub fn set_view(&mut self, position: Vec2, screen_position: Vec2, zoom: f32) {
        (self.zoom, self.offset) = (zoom, screen_position - position * zoom);
    }

    pub fn reset_view(&mut self) {
        self.set_view(Vec2::ZERO, Vec2::ZERO, 1.0);
    }

    pub fn to_screen(&self, position: Vec2) -> Vec2 {
        position * self.zoom + self.offset
    }

    pub fn flush(&mut self) {
        if !self.mesh.indices.is_empty() {
            gl_use_material(&self.material);
            draw_mesh(&self.mesh);
            gl_use_default_material();
        }
        self.mesh.vertices.clear();
        self.mesh.indices.clear();
    }

    /// Adds a triangle fan. Each corner has a position, sprite coordinates from -1 to 1, and a
    /// colour.
    #[inline]
    fn fan(
        &mut self,
        sprite: Sprite,
        corners: impl ExactSizeIterator<Item = (Vec2, [f32; 2], [u8; 4])>,
    ) {
        let count = corners.len();
        if self.mesh.vertices.len() + count > BATCH_VERTICES
            || self.mesh.indices.len() + 3 * count > BATCH_INDICES
        {
            self.flush();
        }
        let (first, zoom, offset) = (self.mesh.vertices.len() as u16, self.zoom, self.offset);
        self.mesh.vertices.extend(corners.map(|(position, [u, v], color)| {
            let (at, uv) = (
                position * zoom + offset,
                vec2(0.25 * (u + 1.0) + 0.5 * f32::from(sprite as u8), 0.5 * (v + 1.0)),
            );
            Vertex { position: vec3(at.x, at.y, 0.0), uv, color, normal: Vec4::ZERO }
        }));
        self.mesh.indices.extend(
            (2..count as u16).flat_map(|corner| [first, first + corner - 1, first + corner]),
        );
    }

    /// Fills a polygon as a triangle fan, so every point must be visible from the first.
    #[inline]
    pub fn fill(&mut self, points: impl ExactSizeIterator<Item = Vec2>, color: Rgba) {
        let color = color.bytes();
        self.fan(Sprite::Disc, points.map(|point| (point, [0.0; 2], color)));
    }

    /// Fills a polygon like [`Self::fill`], with a separate colour for each point.
    pub fn fill_gradient(&mut self, points: impl ExactSizeIterator<Item = (Vec2, Rgba)>) {
        self.fan(Sprite::Disc, points.map(|(point, color)| (point, [0.0; 2], color.bytes())));
    }

    /// Fills a visibility polygon with a glow that fades from the centre of `range` to its rim.
    /// Colours at the corners would not do: the middle of a long wall is nearer than its ends.
    pub fn light(&mut self, range: Circle, polygon: &[Vec2], color: Rgba) {
        let color = color.bytes();
        let corner = |at: Vec2| (at, ((at - range.center) / range.radius).to_array(), color);
        for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            self.fan(Sprite::Glow, [range.center, a, b].map(corner).into_iter());
        }
    }

    pub fn rectangle(&mut self, bounds: Aabb, color: Rgba) {
        self.fill(bounds.corners().into_iter(), color);
    }

    /// Draws a sprite on the parallelogram `center ± u_axis ± v_axis`.
    #[inline]
    pub fn quad(&mut self, sprite: Sprite, center: Vec2, [u_axis, v_axis]: [Vec2; 2], color: Rgba) {
        let color = color.bytes();
        let corner = |[u, v]: [f32; 2]| (center + u_axis * u + v_axis * v, [u, v], color);
        self.fan(
            sprite,
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(corner).into_iter(),
        );
    }

    #[inline]
    pub fn glow(&mut self, center: Vec2, radius: f32, color: Rgba) {
        self.quad(Sprite::Glow, center, [Vec2::new(radius, 0.0), Vec2::new(0.0, radius)], color);
    }

    /// Draws a small filled circle as one sprite.
    #[inline]
    pub fn dot(&mut self, center: Vec2, radius: f32, color: Rgba) {
        let half_width = radius * 2.0 / (1.0 + DISC_SOLID_FRACTION);
        self.quad(
            Sprite::Disc,
            center,
            [Vec2::new(half_width, 0.0), Vec2::new(0.0, half_width)],
            color,
        );
    }

    /// Draws a strip through points, each with its own half width. The strip has the sprite's
    /// cross-section.
    pub fn ribbon(&mut self, sprite: Sprite, nodes: &[(Vec2, f32)], color: Rgba) {
        let side_offset = |index: usize| {
            let along =
                nodes[(index + 1).min(nodes.len() - 1)].0 - nodes[index.saturating_sub(1)].0;
            along.normalize_or_zero().perp() * nodes[index].1
        };
        for index in 1..nodes.len() {
            let corner = |(index, side): (usize, f32)| {
                (nodes[index].0 + side_offset(index) * side, [0.0, side], color.bytes())
            };
            self.fan(
                sprite,
                [(index - 1, -1.0), (index, -1.0), (index, 1.0), (index - 1, 1.0)]
                    .map(corner)
                    .into_iter(),
            );
        }
    }

    pub fn line(&mut self, a: Vec2, b: Vec2, width: f32, color: Rgba) {
        // A thin line needs the softer edge of the glow sprite to look smooth.
        let (sprite, half_width) =
            if width <= 2.0 { (Sprite::Glow, width + 0.8) } else { (Sprite::Disc, 0.6 * width) };
        self.ribbon(sprite, &[(a, half_width / self.zoom), (b, half_width / self.zoom)], color);
    }

    pub fn stroke_loop(&mut self, points: &[Vec2], width: f32, color: Rgba) {
        let ends = points.iter().zip(points.iter().cycle().skip(1));
        ends.for_each(|(&a, &b)| self.line(a, b, width, color));
    }

    pub fn arrow(&mut self, from: Vec2, to: Vec2, color: Rgba) {
        let back = (from - to).normalize_or_zero() * (12.0 / self.zoom);
        self.line(from, to + back * 0.5, 2.0, color);
        self.fill(
            [to, to + back + back.perp() * 0.4, to + back - back.perp() * 0.4].into_iter(),
            color,
        );
    }

    pub fn shape(&mut self, shape: &Shape, fill_color: Rgba, edge_color: Rgba) {
        let outline = Outline::of(shape, self.zoom);
        outline.fans.iter().for_each(|fan| self.fill(fan.iter().copied(), fill_color));
        match outline.boundary[..] {
            [point] => self.dot(point, 4.0 / self.zoom, edge_color),
            _ => self.stroke_loop(&outline.boundary, 2.0, edge_color),
        }
    }
}
