//! Vertex arrays. GL has no base vertex and no first instance, so their attributes point past those.

use super::driver::Driver;
use super::formats::component;
use super::objects::{GlPipeline, GlVertexArray};
use super::state::Setting;
use crate::device::{Attribute, Id, VertexBuffer};
use glow::HasContext;
use std::cell::Cell;
use std::rc::Rc;
use typeshade_core::Error;
use typeshade_core::ir::Scalar;

impl Driver {
    /// The name that a pipeline has for the same layout of vertex buffers.
    pub fn known_layout(&self, buffers: &[VertexBuffer]) -> Option<Id> {
        fn layout(buffer: &VertexBuffer) -> (u32, bool, &[Attribute]) {
            (buffer.stride, buffer.per_instance, &buffer.attributes)
        }
        let is_same =
            |others: &[VertexBuffer]| others.iter().map(layout).eq(buffers.iter().map(layout));
        let known = self.pipelines.values().find(|pipeline| is_same(&pipeline.vertex_buffers));
        known.map(|pipeline| pipeline.layout)
    }

    /// Binds the array for a key: a layout, and then its vertex buffers.
    pub fn bind_vertex_array(&mut self, key: &[Id]) -> Result<Rc<GlVertexArray>, Error> {
        let array = match self.vertex_arrays.get(key) {
            Some(known) => known.clone(),
            None => {
                let raw = self.create(|gl| unsafe { gl.create_vertex_array() })?;
                let new = Rc::new(GlVertexArray {
                    raw,
                    first: Cell::new(None),
                    index_buffer: Cell::new(None),
                });
                self.cache_misses += 1;
                if let Some(evicted) = self.vertex_arrays.insert(key.into(), new.clone()) {
                    unsafe { self.gl.delete_vertex_array(evicted.raw) };
                    self.state.forget_objects();
                }
                new
            }
        };
        self.state.set_inline(Setting::VertexArray(array.raw));
        Ok(array)
    }

    /// Has the bound array's attributes start at a vertex and at an instance.
    pub fn point_attributes(
        &mut self,
        array: &GlVertexArray,
        pipeline: &GlPipeline,
        buffers: &[Id],
        first: [u32; 2],
    ) {
        let before = array.first.replace(Some(first));
        for (layout, &id) in pipeline.vertex_buffers.iter().zip(buffers) {
            let step = usize::from(layout.per_instance);
            if before.is_some_and(|before| before[step] == first[step]) {
                continue;
            }
            self.state.set(Setting::Buffer(glow::ARRAY_BUFFER, Some(self.buffers[id].raw)));
            let stride = layout.stride as i32;
            for &Attribute { location, format, offset } in &layout.attributes {
                let (stored, is_normalized) = component(format.component);
                let lanes = format.lanes.into();
                let start = first[step].wrapping_mul(layout.stride).wrapping_add(offset) as i32;
                unsafe {
                    if format.component.gives(Scalar::F32) {
                        self.gl.vertex_attrib_pointer_f32(
                            location,
                            lanes,
                            stored,
                            is_normalized,
                            stride,
                            start,
                        );
                    } else {
                        self.gl.vertex_attrib_pointer_i32(location, lanes, stored, stride, start);
                    }
                    if before.is_none() {
                        self.gl.enable_vertex_attrib_array(location);
                        self.gl.vertex_attrib_divisor(location, step as u32);
                    }
                }
            }
        }
    }
}
