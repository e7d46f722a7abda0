//! Triangles by the batch. Soft edges and glows come from one small texture, which is computed.

use anyhow::{Result, anyhow};
use kasuri::{Aabb, Shape, Vec2};
use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, Equation, PipelineParams, ShaderSource,
};
use macroquad::prelude::{
    Material, MaterialParams, Mesh, Texture2D, Vec4, Vertex, draw_mesh, gl_use_default_material,
    gl_use_material, load_material, vec2, vec3,
};

use super::ink::Ink;
use super::outline::Outline;

pub const BATCH_VERTICES: usize = 1 << 14;
pub const BATCH_INDICES: usize = 3 * BATCH_VERTICES / 2;
const SPRITE_SIDE: u16 = 64;
/// A disc is solid for this share of its sprite.
const SOLID: f32 = 0.72;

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
    /// A place in the scene is drawn at `place * zoom + shift`. Widths are in the screen's units.
    pub zoom: f32,
    shift: Vec2,
    /// How large the screen is in the window.
    pub window_scale: f32,
}

fn sprites() -> Texture2D {
    let side = f32::from(SPRITE_SIDE);
    let texel = |x: u16, y: u16| {
        let [across, down] =
            [x % SPRITE_SIDE, y].map(|at| (2.0 * f32::from(at) + 1.0) / (side - 1.0) - 1.0);
        let rest = (1.0 - Vec2::new(across, down).length()).max(0.0);
        [(255.0 * if x < SPRITE_SIDE { (rest / (1.0 - SOLID)).min(1.0) } else { rest * rest })
            as u8; 4]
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
            shift: Vec2::ZERO,
            window_scale: 1.0,
        })
    }

    /// From now on, a place in the scene is drawn at one on the screen.
    pub fn look(&mut self, place: Vec2, on_screen: Vec2, zoom: f32) {
        (self.zoom, self.shift) = (zoom, on_screen - place * zoom);
    }

    pub fn look_plainly(&mut self) {
        self.look(Vec2::ZERO, Vec2::ZERO, 1.0);
    }

    pub fn on_screen(&self, place: Vec2) -> Vec2 {
        place * self.zoom + self.shift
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

    /// A fan of triangles. Each corner has its place in a sprite, from -1 to 1.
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
        let (first, zoom, shift) = (self.mesh.vertices.len() as u16, self.zoom, self.shift);
        self.mesh.vertices.extend(corners.map(|(place, [u, v], color)| {
            let (at, uv) = (
                place * zoom + shift,
                vec2(0.25 * (u + 1.0) + 0.5 * f32::from(sprite as u8), 0.5 * (v + 1.0)),
            );
            Vertex { position: vec3(at.x, at.y, 0.0), uv, color, normal: Vec4::ZERO }
        }));
        self.mesh.indices.extend(
            (2..count as u16).flat_map(|corner| [first, first + corner - 1, first + corner]),
        );
    }

    /// Fills an outline that its first point can see all of.
    #[inline]
    pub fn fill(&mut self, points: impl ExactSizeIterator<Item = Vec2>, ink: Ink) {
        let color = ink.bytes();
        self.fan(Sprite::Disc, points.map(|point| (point, [0.0; 2], color)));
    }

    /// The same, with a colour for each point.
    pub fn shade(&mut self, points: impl ExactSizeIterator<Item = (Vec2, Ink)>) {
        self.fan(Sprite::Disc, points.map(|(point, ink)| (point, [0.0; 2], ink.bytes())));
    }

    pub fn rectangle(&mut self, bounds: Aabb, ink: Ink) {
        self.fill(bounds.corners().into_iter(), ink);
    }

    /// A sprite that reaches so far ahead of its centre, and so far aside.
    #[inline]
    pub fn stretched(&mut self, sprite: Sprite, center: Vec2, [ahead, aside]: [Vec2; 2], ink: Ink) {
        let color = ink.bytes();
        let corner = |[u, v]: [f32; 2]| (center + ahead * u + aside * v, [u, v], color);
        self.fan(
            sprite,
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(corner).into_iter(),
        );
    }

    #[inline]
    pub fn glow(&mut self, center: Vec2, radius: f32, ink: Ink) {
        self.stretched(Sprite::Glow, center, [Vec2::new(radius, 0.0), Vec2::new(0.0, radius)], ink);
    }

    /// For small circles.
    #[inline]
    pub fn dot(&mut self, center: Vec2, radius: f32, ink: Ink) {
        let reach = radius * 2.0 / (1.0 + SOLID);
        self.stretched(Sprite::Disc, center, [Vec2::new(reach, 0.0), Vec2::new(0.0, reach)], ink);
    }

    /// A band through points, each with how far it reaches aside. Across, it looks like the sprite.
    pub fn ribbon(&mut self, sprite: Sprite, nodes: &[(Vec2, f32)], ink: Ink) {
        let aside = |index: usize| {
            let along =
                nodes[(index + 1).min(nodes.len() - 1)].0 - nodes[index.saturating_sub(1)].0;
            along.normalize_or_zero().perp() * nodes[index].1
        };
        for index in 1..nodes.len() {
            let corner = |(index, side): (usize, f32)| {
                (nodes[index].0 + aside(index) * side, [0.0, side], ink.bytes())
            };
            self.fan(
                sprite,
                [(index - 1, -1.0), (index, -1.0), (index, 1.0), (index - 1, 1.0)]
                    .map(corner)
                    .into_iter(),
            );
        }
    }

    pub fn line(&mut self, a: Vec2, b: Vec2, width: f32, ink: Ink) {
        // A thin line is all edge, which the glow's slope draws more smoothly than the disc's.
        let (sprite, reach) =
            if width <= 2.0 { (Sprite::Glow, width + 0.8) } else { (Sprite::Disc, 0.6 * width) };
        self.ribbon(sprite, &[(a, reach / self.zoom), (b, reach / self.zoom)], ink);
    }

    pub fn ring(&mut self, points: &[Vec2], width: f32, ink: Ink) {
        let ends = points.iter().zip(points.iter().cycle().skip(1));
        ends.for_each(|(&a, &b)| self.line(a, b, width, ink));
    }

    pub fn arrow(&mut self, from: Vec2, to: Vec2, ink: Ink) {
        let back = (from - to).normalize_or_zero() * (12.0 / self.zoom);
        self.line(from, to + back * 0.5, 2.0, ink);
        self.fill(
            [to, to + back + back.perp() * 0.4, to + back - back.perp() * 0.4].into_iter(),
            ink,
        );
    }

    pub fn shape(&mut self, shape: &Shape, inside: Ink, edge: Ink) {
        let outline = Outline::of(shape, self.zoom);
        outline.pieces.iter().for_each(|piece| self.fill(piece.iter().copied(), inside));
        match outline.rim[..] {
            [point] => self.dot(point, 4.0 / self.zoom, edge),
            _ => self.ring(&outline.rim, 2.0, edge),
        }
    }
}
