//! The objects of one device.

use super::layouts::view_dimension;
use super::stopwatch::Stopwatch;
use crate::device::{
    BufferKind, Id, SamplerDescriptor, Surface, Target, Texels, TextureDescriptor,
};
use crate::support::Lru;
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;
use std::rc::Rc;
use typeshade_core::glam::UVec3;
use typeshade_core::ir::Dimension;
use wgpu::{BufferUsages, TextureUsages};

const MOST_LAYOUTS: usize = 1 << 10;
const MOST_BIND_GROUPS: usize = 1 << 14;

pub(super) struct WgpuBuffer {
    pub raw: wgpu::Buffer,
    /// Whether the app has it too. Then it is only let go of, and never destroyed.
    pub is_shared: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum View {
    /// The first level and the number of levels.
    Bound(u8, u8),
    /// The level and the layer.
    Attached(u32, u32),
}

pub(super) struct WgpuTexture {
    pub raw: wgpu::Texture,
    pub descriptor: TextureDescriptor,
    pub is_shared: bool,
    views: FxHashMap<View, wgpu::TextureView>,
    /// Where its samples are resolved on their way to a part of another texture.
    resolved: Option<wgpu::Texture>,
}

/// A bind group layout, with a number that no other has had.
#[derive(Clone)]
pub(super) struct GroupLayout {
    pub raw: wgpu::BindGroupLayout,
    pub number: u64,
}

pub(super) struct GroupEntry {
    pub binding: u32,
    pub slot: usize,
    pub is_dynamic: bool,
}

pub(super) struct Group {
    pub layout: GroupLayout,
    /// By their bindings.
    pub entries: Vec<GroupEntry>,
    /// The slots of those with a dynamic offset.
    pub dynamic: Vec<usize>,
}

/// What a pipeline does with the contents of a slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Use {
    /// A bit for each group that has it.
    pub groups: u32,
    /// Whether a value's offset is part of a bind group, as there are too many for dynamic ones.
    pub has_fixed_offset: bool,
    pub vertex_buffer: Option<u32>,
    pub is_immediates: bool,
}

pub(super) enum RawPipeline {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline),
}

pub(super) struct WgpuPipeline {
    pub raw: RawPipeline,
    pub groups: Vec<Group>,
    /// By slot.
    pub uses: Vec<Use>,
}

pub(super) struct Objects {
    pub device: wgpu::Device,
    pub buffers: SecondaryMap<Id, WgpuBuffer>,
    pub textures: SecondaryMap<Id, WgpuTexture>,
    pub samplers: SecondaryMap<Id, wgpu::Sampler>,
    pub pipelines: SecondaryMap<Id, Rc<WgpuPipeline>>,
    pub stopwatches: SecondaryMap<Id, Stopwatch>,
    /// The stopwatch whose lap is running.
    pub timing: Option<Id>,

    pub layouts: Lru<Vec<wgpu::BindGroupLayoutEntry>, GroupLayout>,
    /// By their layout and their resources. Each has those beside it.
    pub bind_groups: Lru<Box<[u64]>, (wgpu::BindGroup, Vec<Id>)>,
    pub cache_misses: u64,
}

fn extent(size: UVec3) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z }
}

impl Objects {
    pub fn new(device: wgpu::Device) -> Self {
        Self {
            device,
            buffers: SecondaryMap::new(),
            textures: SecondaryMap::new(),
            samplers: SecondaryMap::new(),
            pipelines: SecondaryMap::new(),
            stopwatches: SecondaryMap::new(),
            timing: None,
            layouts: Lru::new(MOST_LAYOUTS),
            bind_groups: Lru::new(MOST_BIND_GROUPS),
            cache_misses: 0,
        }
    }

    pub fn create_buffer(&mut self, id: Id, kind: BufferKind, size: u64) {
        let usage = BufferUsages::COPY_DST
            | match kind {
                BufferKind::Data => {
                    BufferUsages::COPY_SRC
                        | BufferUsages::VERTEX
                        | BufferUsages::INDEX
                        | BufferUsages::UNIFORM
                        | BufferUsages::STORAGE
                }
                BufferKind::Indices => BufferUsages::INDEX,
                BufferKind::Indirect => BufferUsages::INDIRECT | BufferUsages::STORAGE,
                BufferKind::Readback => BufferUsages::MAP_READ,
            };
        let raw = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        self.buffers.insert(id, WgpuBuffer { raw, is_shared: false });
    }

    /// `allowed` is what the format can be used for.
    pub fn create_texture(
        &mut self,
        id: Id,
        descriptor: &TextureDescriptor,
        allowed: TextureUsages,
    ) {
        let mut usage = TextureUsages::TEXTURE_BINDING;
        usage.set(TextureUsages::COPY_SRC | TextureUsages::COPY_DST, descriptor.samples == 1);
        usage.set(TextureUsages::RENDER_ATTACHMENT, descriptor.dimension != Dimension::D1);
        usage.set(TextureUsages::STORAGE_BINDING, descriptor.is_storage);
        let raw = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(descriptor.size),
            mip_level_count: descriptor.levels,
            sample_count: descriptor.samples,
            dimension: view_dimension(descriptor.dimension).compatible_texture_dimension(),
            format: descriptor.format,
            usage: usage & allowed,
            view_formats: &[],
            texture_binding_view_dimension: Some(view_dimension(descriptor.dimension)),
        });
        self.add_texture(id, raw, *descriptor, false);
    }

    pub fn add_texture(
        &mut self,
        id: Id,
        raw: wgpu::Texture,
        descriptor: TextureDescriptor,
        is_shared: bool,
    ) {
        let views = FxHashMap::default();
        self.textures.insert(id, WgpuTexture { raw, descriptor, is_shared, views, resolved: None });
    }

    pub fn create_sampler(&mut self, id: Id, descriptor: &SamplerDescriptor) {
        self.samplers.insert(id, self.device.create_sampler(descriptor));
    }

    pub fn destroy(&mut self, objects: &[Id]) {
        let mut may_be_bound = false;
        for &id in objects {
            let buffer = self.buffers.remove(id);
            let texture = self.textures.remove(id);
            let is_bindable = texture.as_ref().is_some_and(|texture| {
                texture.views.keys().any(|view| matches!(view, View::Bound(..)))
            });
            may_be_bound |= self.samplers.remove(id).is_some() || buffer.is_some() || is_bindable;
            // A browser would otherwise keep the memory until it collects its garbage.
            buffer.filter(|buffer| !buffer.is_shared).inspect(|buffer| buffer.raw.destroy());
            texture.filter(|texture| !texture.is_shared).inspect(|texture| texture.raw.destroy());
            self.pipelines.remove(id);
            self.stopwatches.remove(id);
        }
        if may_be_bound {
            let exists = |&id: &Id| {
                self.buffers.contains_key(id)
                    || self.textures.contains_key(id)
                    || self.samplers.contains_key(id)
            };
            self.bind_groups.retain(|_, (_, resources)| resources.iter().all(exists));
        }
    }

    fn view(&mut self, id: Id, view: View) -> wgpu::TextureView {
        let WgpuTexture { raw, descriptor, views, .. } = &mut self.textures[id];
        let is_volume = descriptor.dimension == Dimension::D3;
        let create = || {
            raw.create_view(&match view {
                View::Bound(first, levels) => wgpu::TextureViewDescriptor {
                    dimension: Some(view_dimension(descriptor.dimension)),
                    aspect: if descriptor.format.has_depth_aspect() {
                        wgpu::TextureAspect::DepthOnly
                    } else {
                        wgpu::TextureAspect::All
                    },
                    base_mip_level: first.into(),
                    mip_level_count: Some(levels.into()),
                    ..Default::default()
                },
                View::Attached(level, layer) => wgpu::TextureViewDescriptor {
                    dimension: Some(view_dimension(if is_volume {
                        Dimension::D3
                    } else {
                        Dimension::D2
                    })),
                    usage: Some(TextureUsages::RENDER_ATTACHMENT),
                    base_mip_level: level,
                    mip_level_count: Some(1),
                    base_array_layer: layer,
                    array_layer_count: Some(1),
                    ..Default::default()
                },
            })
        };
        views.entry(view).or_insert_with(create).clone()
    }

    pub fn bound_view(&mut self, id: Id, first_level: u8, levels: u8) -> wgpu::TextureView {
        self.view(id, View::Bound(first_level, levels))
    }

    /// The view to draw to, and which slice of it if it is 3D.
    pub fn attached_view(
        &mut self,
        Surface { texture, level, layer }: Surface,
    ) -> (wgpu::TextureView, Option<u32>) {
        let slice = (self.textures[texture].descriptor.dimension == Dimension::D3).then_some(layer);
        (self.view(texture, View::Attached(level, if slice.is_some() { 0 } else { layer })), slice)
    }

    /// The texture that a target is resolved into first, if it cannot be resolved directly.
    ///
    /// WebGPU resolves into no slice of a 3D texture, and lavapipe 22 only into the first level and
    /// the first layer, whatever the view says.
    pub fn resolve_stage(&mut self, target: &Target) -> Option<wgpu::Texture> {
        let Surface { texture, level, layer } = target.resolve?;
        let is_volume = self.textures[texture].descriptor.dimension == Dimension::D3;
        if level == 0 && layer == 0 && !is_volume {
            return None;
        }
        let WgpuTexture { raw, resolved, .. } = &mut self.textures[target.surface.texture];
        let create = || {
            self.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: raw.size(),
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: raw.format(),
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
                view_formats: &[],
                texture_binding_view_dimension: None,
            })
        };
        Some(resolved.get_or_insert_with(create).clone())
    }

    /// Where some texels start, and their extent in whole blocks.
    pub fn texels(
        &self,
        Texels { texture, region }: Texels,
    ) -> (wgpu::TexelCopyTextureInfo<'_>, wgpu::Extent3d) {
        let WgpuTexture { raw, descriptor, .. } = &self.textures[texture];
        let UVec3 { x, y, z } = region.origin;
        let start = wgpu::TexelCopyTextureInfo {
            mip_level: region.level,
            origin: wgpu::Origin3d { x, y, z },
            ..raw.as_image_copy()
        };
        (start, extent(descriptor.blocks(region.size) * descriptor.block()))
    }
}
