//! The kinds of frame, as plain data that every renderer draws.
//!
//! Shapes are a few pixels wide, so that the calls take the time and not the pixels. Their corners
//! are exact in binary, so that each renderer covers the same pixels.

use crate::shaders::{Corner, Object};
use typeshade::host::*;
use typeshade::prelude::*;

pub const SIDE: u32 = 256;
pub const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::Depth24PlusStencil8;

const TEXTURES: usize = 8;
const TILES_IN_A_ROW: usize = 8;
const LAYERS: usize = 32;
const QUADS_IN_A_LAYER: usize = 2;
const QUAD: [u16; 6] = [0, 1, 2, 2, 1, 3];

/// A pipeline.
#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// A textured triangle with no vertex buffer.
    Sprite,
    /// A mesh with a depth test.
    Solid,
    /// Writes only the stencil.
    Mask,
    /// Blends a mesh, within the stencil.
    Fill,
    /// A textured mesh, within the stencil.
    Raster,
}

impl Look {
    pub const ALL: [Self; 5] = [Self::Sprite, Self::Solid, Self::Mask, Self::Fill, Self::Raster];

    pub fn is_textured(self) -> bool {
        matches!(self, Self::Sprite | Self::Raster)
    }

    pub fn state(self) -> State {
        let state = State::new(COLOR).depth(DEPTH, CompareFunction::Always, false);
        let face = |compare, pass_op| StencilFaceState { compare, pass_op, ..Default::default() };
        let clipped = face(CompareFunction::Equal, StencilOperation::Keep);
        match self {
            Self::Sprite => state,
            Self::Solid => state.depth(DEPTH, CompareFunction::Less, true),
            Self::Mask => state
                .write_mask(ColorWrites::empty())
                .stencil(DEPTH, face(CompareFunction::Always, StencilOperation::Replace)),
            Self::Fill => {
                state.blend(BlendState::PREMULTIPLIED_ALPHA_BLENDING).stencil(DEPTH, clipped)
            }
            Self::Raster => state.stencil(DEPTH, clipped),
        }
    }
}

/// One draw.
#[derive(Clone)]
pub struct Item {
    pub look: Look,
    pub object: Object,
    pub texture: usize,
    pub stencil: u8,
    /// A mesh and some of its indices. A sprite has none.
    pub mesh: Option<(usize, std::ops::Range<u32>)>,
}

pub struct Mesh {
    pub corners: Vec<Corner>,
    pub indices: Vec<u16>,
}

pub struct Scene {
    pub name: &'static str,
    pub camera: Mat4,
    pub items: Vec<Item>,
    pub meshes: Vec<Mesh>,
    /// Two texels by two.
    pub textures: Vec<[u8; 16]>,
}

impl Scene {
    pub fn all() -> Vec<Self> {
        let mut random = Random(fastrand::Rng::with_seed(1));
        vec![
            random.sprites("Sprites", 10_000),
            random.meshes("Meshes", 2_000),
            random.map("Map, layer by layer", |tile, layer| (layer, tile)),
            random.map("Map, tile by tile", |tile, layer| (tile, layer)),
            random.sprites("A small frame", 100),
        ]
    }

    /// Changes every uniform, so that no renderer can keep the last frame's.
    pub fn advance(&mut self) {
        self.camera.w_axis.x = (self.camera.w_axis.x + 1.0 / 128.0) % 0.0625;
        for Item { object, .. } in &mut self.items {
            object.color = object.color.yzxw();
        }
    }
}

struct Random(fastrand::Rng);

impl Random {
    /// One of so many even steps from 0 to 1.
    fn step(&mut self, steps: u32) -> f32 {
        self.0.u32(..steps) as f32 / steps as f32
    }

    fn point(&mut self, steps: u32) -> Vec2 {
        vec2(self.step(steps), self.step(steps))
    }

    fn item(&mut self, look: Look, corner: Vec3, size: f32) -> Item {
        let place = Mat4::from_translation(corner) * Mat4::from_scale(vec3(size, size, 1.0));
        let color = vec4(self.step(16), self.step(16), self.step(16), 0.75);
        Item { look, object: Object { place, color }, texture: 0, stencil: 0, mesh: None }
    }

    fn scattered(&mut self, look: Look, size: f32) -> Item {
        let corner = (self.point(SIDE) * 2.0 - 1.0).extend(0.25 + self.step(64) / 2.0);
        self.item(look, corner, size)
    }

    /// A unit square, and then small squares that may reach past it.
    fn mesh(&mut self, small_quads: usize) -> Mesh {
        let mut mesh = Mesh { corners: Vec::new(), indices: Vec::new() };
        for quad in 0..=small_quads {
            let origin = if quad == 0 { Vec2::ZERO } else { self.point(32) };
            let size = if quad == 0 { 1.0 } else { 0.125 };
            let shade = Vec4::ONE.with_x(f32::from(self.0.u8(128..)) / 255.0);
            mesh.indices.extend(QUAD.map(|index| index + mesh.corners.len() as u16));
            let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
            mesh.corners.extend(corners.map(|at| Corner { position: origin + at * size, shade }));
        }
        mesh
    }

    fn scene(&mut self, name: &'static str, items: Vec<Item>, meshes: Vec<Mesh>) -> Scene {
        let texels = |_| std::array::from_fn(|_| self.0.u8(64..));
        let textures = (0..TEXTURES).map(texels).collect();
        Scene { name, camera: Mat4::IDENTITY, items, meshes, textures }
    }

    /// Each has its own uniform, and the texture changes every 16.
    fn sprites(&mut self, name: &'static str, count: usize) -> Scene {
        let sprite =
            |at| Item { texture: at / 16 % TEXTURES, ..self.scattered(Look::Sprite, 1.0 / 32.0) };
        let items = (0..count).map(sprite).collect();
        self.scene(name, items, Vec::new())
    }

    /// Each has its own uniform, vertex buffer and index buffer.
    fn meshes(&mut self, name: &'static str, count: usize) -> Scene {
        let solid = |at| Item { mesh: Some((at, 0..12)), ..self.scattered(Look::Solid, 0.0625) };
        let items = (0..count).map(solid).collect();
        let meshes = (0..count).map(|_| self.mesh(1)).collect();
        self.scene(name, items, meshes)
    }

    /// Layer 0 masks its tile in the stencil, and the others take turns between two pipelines.
    fn map(&mut self, name: &'static str, order: fn(usize, usize) -> (usize, usize)) -> Scene {
        let tiles = 0..TILES_IN_A_ROW * TILES_IN_A_ROW;
        let pairs = tiles.clone().flat_map(|tile| (0..=LAYERS).map(move |layer| (tile, layer)));
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_by_key(|&(tile, layer)| order(tile, layer));

        let size = 2.0 / TILES_IN_A_ROW as f32;
        let draw = |(tile, layer): (usize, usize)| {
            let cell = vec2((tile % TILES_IN_A_ROW) as f32, (tile / TILES_IN_A_ROW) as f32);
            let look = match layer {
                0 => Look::Mask,
                _ if layer % 2 == 1 => Look::Fill,
                _ => Look::Raster,
            };
            let end = |layer: usize| ((1 + layer * QUADS_IN_A_LAYER) * QUAD.len()) as u32;
            let start = layer.checked_sub(1).map_or(0, end);
            Item {
                texture: tile % TEXTURES,
                stencil: tile as u8 + 1,
                mesh: Some((tile, start..end(layer))),
                ..self.item(look, (cell * size - 1.0).extend(0.5), size)
            }
        };
        let items = pairs.into_iter().map(draw).collect();
        let meshes = tiles.map(|_| self.mesh(LAYERS * QUADS_IN_A_LAYER)).collect();
        self.scene(name, items, meshes)
    }
}
