//! Random values. None is drawn as a `usize`, whose numbers would differ on wasm.

use crate::rules::{COMPARISONS, FACTORS, OPERATIONS, STENCIL_OPERATIONS, component};
use crate::texels::{Kind, Layout};
use fastrand::Rng;
use std::ops::Range;
use typeshade::host::*;
use typeshade::prelude::*;

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub origin: UVec2,
    pub size: UVec2,
}

impl Area {
    pub fn whole(size: UVec2) -> Self {
        Self { origin: UVec2::ZERO, size }
    }

    /// Row by row.
    pub fn pixels(self) -> impl Iterator<Item = UVec2> {
        let Self { origin, size } = self;
        (0..size.element_product()).map(move |at| origin + uvec2(at % size.x, at / size.x))
    }

    pub fn contains(self, pixel: UVec2) -> bool {
        pixel.cmpge(self.origin).all() && pixel.cmplt(self.origin + self.size).all()
    }
}

pub struct Choices(pub Rng);

impl Choices {
    pub fn one_in(&mut self, count: u32) -> bool {
        self.0.u32(0..count) == 0
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.u32(0..count as u32) as usize
    }

    pub fn pick<T>(&mut self, options: impl IntoIterator<Item = T>) -> T {
        let mut options = Vec::from_iter(options);
        options.swap_remove(self.below(options.len()))
    }

    /// From zero up to and including `most`.
    pub fn point(&mut self, most: UVec2) -> UVec2 {
        most.map(|most| self.0.u32(0..=most))
    }

    pub fn area(&mut self, within: UVec2) -> Area {
        // The larger of two, so that most draws are seen.
        let size = self.point(within - 1).max(self.point(within - 1)) + 1;
        Area { origin: self.point(within - size), size }
    }

    /// A range that is not empty.
    pub fn range(&mut self, within: Range<u32>) -> Range<u32> {
        let start = self.0.u32(within.clone());
        start..self.0.u32(start..within.end) + 1
    }

    /// Each channel is 0 or 1.
    pub fn color(&mut self) -> Vec4 {
        Vec4::ZERO.map(|_| self.0.bool().into())
    }

    pub fn stencil_value(&mut self) -> u8 {
        self.pick([0, 1, 2, 0x80, 0xff])
    }

    /// What a device lacks is chosen all the same, so that the rest of the frame is alike on all.
    pub fn target(&mut self, gpu: &Gpu, layout: Layout) -> ColorTargetState {
        let mut part =
            || component([self.pick(FACTORS), self.pick(FACTORS)], self.pick(OPERATIONS));
        let blend = BlendState { color: part(), alpha: part() };
        let is_wide = layout.kind == Kind::Float && layout.widths[0] == 32;
        let can_blend = !layout.is_integer() && (!is_wide || gpu.record().has("float32-blendable"));
        let mask = ColorWrites::from_bits_truncate(self.0.u32(0..16));
        ColorTargetState {
            format: layout.format,
            blend: Some(blend).filter(|_| !self.one_in(3) && can_blend),
            write_mask: if self.one_in(3) { mask } else { ColorWrites::ALL },
        }
    }

    pub fn primitive(&mut self, topology: PrimitiveTopology) -> PrimitiveState {
        PrimitiveState {
            topology,
            front_face: self.pick([FrontFace::Ccw, FrontFace::Cw]),
            cull_mode: self.pick([None, None, Some(Face::Front), Some(Face::Back)]),
            ..PrimitiveState::default()
        }
    }

    fn comparison(&mut self) -> CompareFunction {
        if self.one_in(3) { CompareFunction::Always } else { self.pick(COMPARISONS) }
    }

    pub fn depth_stencil(&mut self, format: TextureFormat) -> DepthStencilState {
        use CompareFunction::*;
        // Not every GL has reversed float depth.
        let is_float =
            matches!(format, TextureFormat::Depth32Float | TextureFormat::Depth32FloatStencil8);
        let compare = match self.comparison() {
            Greater | GreaterEqual if is_float => LessEqual,
            other => other,
        };
        let mut face = || StencilFaceState {
            compare: self.comparison(),
            fail_op: self.pick(STENCIL_OPERATIONS),
            depth_fail_op: self.pick(STENCIL_OPERATIONS),
            pass_op: self.pick(STENCIL_OPERATIONS),
        };
        let stencil = StencilState {
            front: face(),
            back: face(),
            read_mask: self.pick([0xff, 0xff, 0x01, 0x82]),
            write_mask: self.pick([0xff, 0xff, 0x03, 0]),
        };
        let has_stencil = format.has_stencil_aspect() && !self.one_in(4);
        DepthStencilState {
            format,
            depth_write_enabled: format.has_depth_aspect().then(|| !self.one_in(3)),
            depth_compare: format.has_depth_aspect().then_some(compare),
            stencil: if has_stencil { stencil } else { StencilState::default() },
            bias: DepthBiasState::default(),
        }
    }
}
