//! Vertex arrays, and draws that treat triangles as WebGPU does.

use crate::{GlBuffer, GlProgram, Owned};
use glow::HasContext;
use std::cell::RefCell;
use typeshade_core::Error;
use typeshade_core::ir::{Scalar, Stage};
use typeshade_host::{VertexLayout, misfit};

/// The vertex buffers of a [`GlProgram`], as a vertex array.
#[derive(Debug)]
pub struct GlVertices {
    /// The vertex array.
    pub object: Owned<glow::VertexArray>,
    /// How many vertices and instances its buffers hold.
    room: [usize; 2],
    /// Indices for so many vertices in order, where they are needed.
    in_order: RefCell<Option<(u32, Owned<glow::Buffer>)>>,
}

impl GlProgram {
    /// A vertex array of these buffers. A program with no attributes takes an empty list.
    pub fn vertex_array(
        &self,
        buffers: &[(&VertexLayout, &GlBuffer)],
    ) -> Result<GlVertices, Error> {
        if self.entry(Stage::Vertex).is_ok() {
            self.check_vertices(buffers.iter().map(|buffer| buffer.0))?;
        }
        let (device, mut room) = (&self.object.device, [usize::MAX; 2]);
        let object =
            device.create(HasContext::create_vertex_array, HasContext::delete_vertex_array)?;
        device.with(|gl| unsafe {
            gl.bind_vertex_array(Some(object.raw));
            for &(layout, buffer) in buffers {
                gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.object.on(device)?));
                let room = &mut room[usize::from(layout.per_instance)];
                *room = (buffer.size / layout.stride.max(1) as usize).min(*room);
                for (attribute, offset) in &layout.attributes {
                    let (at, lanes, stride, offset) = (
                        attribute.location,
                        attribute.lanes.into(),
                        layout.stride as i32,
                        *offset as i32,
                    );
                    gl.enable_vertex_attrib_array(at);
                    gl.vertex_attrib_divisor(at, layout.per_instance.into());
                    match attribute.scalar {
                        Scalar::F32 => gl.vertex_attrib_pointer_f32(
                            at,
                            lanes,
                            glow::FLOAT,
                            false,
                            stride,
                            offset,
                        ),
                        Scalar::I32 => {
                            gl.vertex_attrib_pointer_i32(at, lanes, glow::INT, stride, offset)
                        }
                        _ => gl.vertex_attrib_pointer_i32(
                            at,
                            lanes,
                            glow::UNSIGNED_INT,
                            stride,
                            offset,
                        ),
                    }
                }
            }
            gl.bind_vertex_array(None);
            Ok::<_, Error>(())
        })??;
        Ok(GlVertices { object, room, in_order: RefCell::default() })
    }

    /// The indices of a list of triangles, as an index buffer of the app's own must have them.
    ///
    /// GL takes a flat varying from a triangle's last vertex, so WebGPU's first goes there.
    pub fn indices(&self, triangles: &[u32]) -> Vec<u32> {
        let order = if self.plan.flat_from_first_vertex { [1, 2, 0] } else { [0, 1, 2] };
        triangles.chunks_exact(3).flat_map(|corners| order.map(|corner| corners[corner])).collect()
    }

    /// Draws a list of triangles, after [`bind`](Self::bind).
    pub fn draw(&self, array: &GlVertices, vertices: u32, instances: u32) -> Result<(), Error> {
        if vertices as usize > array.room[0]
            || instances as usize > array.room[1]
            || vertices.max(instances) > i32::MAX as u32
        {
            return Err(misfit(format!(
                "the vertex buffers do not hold {vertices} vertices and {instances} instances"
            ))
            .into());
        }
        let (device, count) = (&self.object.device, vertices / 3 * 3);
        let planes = (0..self.reflection.entries.iter().map(|entry| entry.clip_distances).sum())
            .map(|at| glow::CLIP_DISTANCE0 + at);
        device.with(|gl| unsafe {
            gl.bind_vertex_array(Some(array.object.on(device)?));
            let mut in_order = array.in_order.borrow_mut();
            if self.plan.flat_from_first_vertex
                && in_order.as_ref().is_none_or(|(held, _)| *held < count)
            {
                let bytes: Vec<u8> = self
                    .indices(&Vec::from_iter(0..count))
                    .into_iter()
                    .flat_map(u32::to_ne_bytes)
                    .collect();
                *in_order = Some((count, device.upload(glow::ELEMENT_ARRAY_BUFFER, &bytes)?));
            }
            planes.clone().for_each(|plane| gl.enable(plane));
            match in_order.as_ref().filter(|_| self.plan.flat_from_first_vertex) {
                Some((_, indices)) => {
                    gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(indices.raw));
                    gl.draw_elements_instanced(
                        glow::TRIANGLES,
                        count as i32,
                        glow::UNSIGNED_INT,
                        0,
                        instances as i32,
                    );
                }
                None => {
                    gl.draw_arrays_instanced(glow::TRIANGLES, 0, count as i32, instances as i32)
                }
            }
            planes.for_each(|plane| gl.disable(plane));
            gl.bind_vertex_array(None);
            Ok(())
        })?
    }
}
