//! The device limits that a module needs.

use super::entries::{clip_distances, default_extent};
use crate::Module;
use crate::ir::*;

macro_rules! limits {
    ($($field:ident $name:literal,)*) => {
        /// The least value of each WebGPU limit that the module runs under. Zero where it needs none.
        ///
        /// Sizes that an override sets count at its default.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
        #[non_exhaustive]
        pub struct Limits {
            $(#[doc = concat!("`", $name, "`.")] pub $field: u32,)*
        }

        impl Limits {
            /// Each limit that is needed, by its name in the WebGPU standard.
            pub fn iter(&self) -> impl Iterator<Item = (&'static str, u32)> + use<> {
                [$(($name, self.$field)),*].into_iter().filter(|&(_, needed)| needed > 0)
            }

            fn raise(&mut self, other: Self) {
                $(self.$field = self.$field.max(other.$field);)*
            }
        }
    };
}

limits! {
    max_bind_groups "maxBindGroups",
    max_bindings_per_bind_group "maxBindingsPerBindGroup",
    max_sampled_textures_per_shader_stage "maxSampledTexturesPerShaderStage",
    max_samplers_per_shader_stage "maxSamplersPerShaderStage",
    max_storage_buffers_per_shader_stage "maxStorageBuffersPerShaderStage",
    max_storage_textures_per_shader_stage "maxStorageTexturesPerShaderStage",
    max_uniform_buffers_per_shader_stage "maxUniformBuffersPerShaderStage",
    max_uniform_buffer_binding_size "maxUniformBufferBindingSize",
    max_storage_buffer_binding_size "maxStorageBufferBindingSize",
    max_vertex_attributes "maxVertexAttributes",
    max_inter_stage_shader_variables "maxInterStageShaderVariables",
    max_color_attachments "maxColorAttachments",
    max_compute_workgroup_storage_size "maxComputeWorkgroupStorageSize",
    max_compute_invocations_per_workgroup "maxComputeInvocationsPerWorkgroup",
    max_compute_workgroup_size_x "maxComputeWorkgroupSizeX",
    max_compute_workgroup_size_y "maxComputeWorkgroupSizeY",
    max_compute_workgroup_size_z "maxComputeWorkgroupSizeZ",
    max_immediate_size "maxImmediateSize",
}

impl Limits {
    pub(super) fn of(module: &Module) -> Self {
        let (program, mut all) = (module.program(), Self::default());
        let extent = default_extent(program);
        for (entry, reach) in program.entries.iter().zip(module.reaches()) {
            let mut limits = Self::default();
            limits.add_interface(program, entry, &extent);
            for &global in &reach.globals {
                limits.add_global(program, &program.globals[global], &extent);
            }
            all.raise(limits);
        }
        all
    }

    fn add_interface(&mut self, program: &Program, entry: &Entry, extent: impl Fn(Extent) -> u32) {
        let (inputs, outputs) = (program.inputs(entry), program.outputs(entry));
        let end =
            |ports: &[Port]| ports.iter().filter_map(Port::location).max().map_or(0, |l| l + 1);
        let count = |ports: &[Port]| ports.iter().filter_map(Port::location).count() as u32;
        match entry.stage {
            Stage::Vertex => {
                let distances = clip_distances(program, &outputs);
                self.max_vertex_attributes = end(&inputs);
                self.max_inter_stage_shader_variables = end(&outputs) + distances.div_ceil(4);
            }
            Stage::Fragment => {
                // Each built-in input but the position takes a variable too.
                let built_ins = inputs.iter().filter_map(Port::built_in);
                let extra = built_ins.filter(|&built_in| built_in != BuiltIn::Position).count();
                self.max_inter_stage_shader_variables =
                    end(&inputs).max(count(&inputs) + extra as u32);
                self.max_color_attachments = end(&outputs);
            }
            Stage::Compute => {
                let [x, y, z] = entry.workgroup_size.map(extent);
                self.max_compute_workgroup_size_x = x;
                self.max_compute_workgroup_size_y = y;
                self.max_compute_workgroup_size_z = z;
                self.max_compute_invocations_per_workgroup = x.saturating_mul(y).saturating_mul(z);
            }
        }
    }

    fn add_global(&mut self, program: &Program, global: &Global, extent: impl Fn(Extent) -> u32) {
        let raise = |limit: &mut u32, needed: u32| *limit = needed.max(*limit);
        if let Some(Slot { group, binding }) = global.slot {
            raise(&mut self.max_bind_groups, group + 1);
            raise(&mut self.max_bindings_per_bind_group, binding + 1);
        }
        let size = program.types.facts(global.ty).size;
        match (global.space, global.ty) {
            (Space::Uniform, _) => {
                self.max_uniform_buffers_per_shader_stage += 1;
                raise(&mut self.max_uniform_buffer_binding_size, size.next_multiple_of(16));
            }
            (Space::Storage | Space::StorageMut, _) => {
                self.max_storage_buffers_per_shader_stage += 1;
                raise(&mut self.max_storage_buffer_binding_size, size);
            }
            (Space::Immediate, _) => raise(&mut self.max_immediate_size, size.next_multiple_of(4)),
            (Space::Workgroup, ty) => {
                let copies = match ty {
                    Type::Array(array) if program.types.facts(ty).override_sized => {
                        program.types.arrays[array].length.map_or(1, extent)
                    }
                    _ => 1,
                };
                let bytes = size.saturating_mul(copies).checked_next_multiple_of(16);
                let total = &mut self.max_compute_workgroup_storage_size;
                *total = total.saturating_add(bytes.unwrap_or(u32::MAX));
            }
            (_, Type::Sampler { .. }) => self.max_samplers_per_shader_stage += 1,
            (_, Type::Texture(texture)) => match texture.class {
                TextureClass::Storage(..) => self.max_storage_textures_per_shader_stage += 1,
                TextureClass::External => {
                    self.max_sampled_textures_per_shader_stage += 4;
                    self.max_samplers_per_shader_stage += 1;
                    self.max_uniform_buffers_per_shader_stage += 1;
                }
                _ => self.max_sampled_textures_per_shader_stage += 1,
            },
            _ => {}
        }
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Limits {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
