//! Checks one thing that a draw gives, and puts it in its slot.

use super::table::{Port, Role, Slot, Table};
use super::vertices::attributes;
use crate::device::{Bound, Upload};
use crate::gpu::Gpu;
use crate::resources::{
    ElementType, Form, Memory, SamplerObject, SamplerValue, Stored, Texture, channels,
};
use crate::support::cold;
use std::any::TypeId;
use std::rc::Rc;
use typeshade_artifact::Form as TextForm;
use typeshade_core::data::GpuType;
use typeshade_core::ir::{Access, Scalar, TextureClass, Type, Types, VertexLayout};
use typeshade_core::reflect::{Layout, Resource, Shape};
use typeshade_core::{Error, problem};
use wgpu_types::TextureFormatFeatureFlags as Flags;

/// Takes the bindings of one draw.
#[doc(hidden)]
pub struct Binder<'a> {
    pub(crate) gpu: &'a Gpu,
    pub(crate) table: &'a mut Table,
}

/// One name of a draw, which is being given.
#[doc(hidden)]
pub struct Place<'a> {
    pub(crate) gpu: &'a Gpu,
    table: &'a mut Table,
    port: usize,
}

impl Binder<'_> {
    /// Has `bind` fill the port with some name. One that the pipeline lacks is ignored.
    #[inline]
    pub(crate) fn at(&mut self, name: u64, bind: impl FnOnce(&mut Place) -> Result<(), Error>) {
        let table = &mut *self.table;
        let Some(port) = table.ports.iter().position(|port| port.hash == name) else { return };
        table.given += usize::from(table.ports[port].given_in != table.draw);
        table.ports[port].given_in = table.draw;
        if let Err(error) = bind(&mut Place { gpu: self.gpu, table, port }) {
            cold(move || table.problems.extend_from_slice(error.diagnostics()));
        }
    }

    /// Gives a value to a kernel.
    #[inline]
    pub fn give_value<T: GpuType>(&mut self, name: u64, value: &T) {
        self.at(name, |place| place.value(value));
    }
}

/// Whether so many values of a type have the bytes that a binding declares.
fn fits(wanted: &Layout, element: &Layout, count: usize) -> bool {
    let is_array_of_them = match &wanted.shape {
        Shape::Elements { length, element: part, .. } => {
            part.is_like(element) && length.is_none_or(|length| length as usize == count)
        }
        _ => false,
    };
    let is_array_itself = match (&wanted.shape, &element.shape) {
        (
            Shape::Elements { length: None, element: part, .. },
            Shape::Elements { element: own, .. },
        ) => part.is_like(own),
        _ => false,
    };
    is_array_of_them || count == 1 && (is_array_itself || wanted.is_like(element))
}

impl Place<'_> {
    #[inline]
    fn parts(&mut self) -> (&mut Port, &mut Slot) {
        let port = &mut self.table.ports[self.port];
        let slot = &mut self.table.slots[port.slot];
        (port, slot)
    }

    #[inline]
    fn port(&self) -> &Port {
        &self.table.ports[self.port]
    }

    #[inline]
    fn slot(&self) -> &Slot {
        &self.table.slots[self.port().slot]
    }

    #[inline]
    fn set(&mut self, bound: Bound, size: u32) {
        let (port, slot) = self.parts();
        if slot.is_value {
            slot.is_value = false;
            port.value_type = None;
        }
        slot.has_changed |= slot.bound != bound;
        slot.bound = bound;
        slot.size = size;
        slot.sampler = None;
    }

    /// The error for something of the wrong type.
    #[cold]
    fn mismatch(&self, given: impl std::fmt::Display) -> Error {
        let Port { name, layout, .. } = self.port();
        let wanted = match (&self.slot().role, layout) {
            (_, Some(layout)) => format!("`{}`", layout.ty),
            (Role::Resource(Resource::Texture { texture, .. }, _), _) => format!("`{texture}`"),
            (&Role::Resource(Resource::Sampler { comparison, .. }, _), _) => {
                format!("`{}`", Types::default().name(Type::Sampler { comparison }))
            }
            (Role::Vertices(_), _) => "a vertex buffer".into(),
            _ => format!("{} bytes", self.slot().bytes.len()),
        };
        problem!(BadResource, "`{name}` takes {wanted}, and is given {given}").into()
    }

    /// Keeps something until the draw is recorded.
    pub(crate) fn keep<T: 'static>(&mut self, temporary: Rc<T>) {
        self.table.temporaries.push(temporary);
    }

    /// The form that a buffer is read in here.
    #[inline]
    fn form(&self) -> Form {
        match self.slot().role {
            Role::Resource(_, TextForm::Texels) => Form::Texels,
            _ => Form::Linear,
        }
    }

    #[inline]
    pub(crate) fn value<T: GpuType>(&mut self, value: &T) -> Result<(), Error> {
        let (port, slot) = self.parts();
        match &port.value_type {
            Some((id, element)) if *id == TypeId::of::<T>() => {
                slot.has_changed |= element.codec.replace(value, &mut slot.bytes[port.offset..]);
                Ok(())
            }
            _ => self.first_value(value),
        }
    }

    #[inline(never)]
    fn first_value<T: GpuType>(&mut self, value: &T) -> Result<(), Error> {
        let element = ElementType::of::<T>()?;
        let mut bytes = vec![0; element.stride];
        element.codec.replace(value, &mut bytes);
        self.encoded_value(TypeId::of::<T>(), element, &bytes)
    }

    fn encoded_value(
        &mut self,
        id: TypeId,
        element: Rc<ElementType>,
        bytes: &[u8],
    ) -> Result<(), Error> {
        let size = element.layout.size as usize;
        let is_alike = match &self.port().layout {
            Some(wanted) => fits(wanted, &element.layout, 1),
            None => matches!(self.slot().role, Role::Immediates) && size == self.slot().bytes.len(),
        };
        if !is_alike {
            return Err(self.mismatch(format_args!("`{}`", element.name)));
        }
        self.bytes(&bytes[..size])?;
        let (port, slot) = self.parts();
        port.value_type = slot.is_value.then_some((id, element));
        Ok(())
    }

    /// Bytes that are laid out already.
    pub(crate) fn bytes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let size = self
            .port()
            .layout
            .as_ref()
            .map_or(self.slot().bytes.len(), |layout| layout.size as usize);
        match self.slot().role {
            Role::Resource(Resource::Uniform { .. }, _) | Role::Immediates
                if bytes.len() >= size =>
            {
                let (port, slot) = self.parts();
                slot.bytes[port.offset..][..size].copy_from_slice(&bytes[..size]);
                slot.is_value = true;
                slot.has_changed = true;
                Ok(())
            }
            Role::Resource(Resource::Storage { writable: false, .. }, _) | Role::Vertices(_) => {
                let memory = Rc::new(Memory::with(
                    &self.gpu.queue,
                    &Upload::of_bytes(bytes),
                    size,
                    self.form(),
                )?);
                self.keep(memory.clone());
                self.memory(&memory, bytes.len() as u64)
            }
            Role::Resource(Resource::Storage { .. }, _) => Err(self.needs_a_buffer()),
            _ => Err(self.mismatch(format_args!("{} bytes", bytes.len()))),
        }
    }

    fn needs_a_buffer(&self) -> Error {
        let name = &self.port().name;
        problem!(BadResource, "`{name}` is written, so it must be a `Buffer` on the device").into()
    }

    /// Elements that are uploaded for this draw.
    pub(crate) fn slice<T: GpuType + Sync>(&mut self, values: &[T]) -> Result<(), Error> {
        let element = match self.slot().role {
            Role::Resource(Resource::Storage { writable: true, .. }, _) => {
                return Err(self.needs_a_buffer());
            }
            Role::Vertices(_) => ElementType::packed::<T>()?,
            _ => ElementType::of_elements::<T>()?,
        };
        let stored = Stored::upload(&self.gpu.queue, element, values, self.form())?;
        self.keep(stored.clone());
        self.buffer(&stored)
    }

    #[inline]
    pub(crate) fn buffer(&mut self, stored: &Stored) -> Result<(), Error> {
        let is_known = self
            .port()
            .element_type
            .as_ref()
            .is_some_and(|known| Rc::ptr_eq(known, &stored.element));
        if !matches!(self.slot().role, Role::Vertices(_)) {
            if !is_known {
                self.check_elements(stored)?;
            }
            return self.buffer_of_any_type(stored);
        }
        if !is_known {
            self.lay_vertices_out(stored.element.vertex.as_ref().map_err(Clone::clone)?)?;
            self.parts().0.element_type = Some(stored.element.clone());
        }
        self.take_doubts(stored)?;
        self.vertices(&stored.memory, stored.len as u64)
    }

    #[inline]
    fn vertices(&mut self, memory: &Memory, count: u64) -> Result<(), Error> {
        let per_instance = matches!(&self.slot().role, Role::Vertices(input) if input.per_instance);
        let least = if per_instance { &mut self.table.instances } else { &mut self.table.vertices };
        *least = count.min(*least);
        self.set(Bound::Buffer { id: memory.get(Form::Linear)?, size: memory.size }, 0);
        Ok(())
    }

    #[inline]
    fn take_doubts(&mut self, stored: &Stored) -> Result<(), Error> {
        Gpu::owns(&self.gpu.queue, &stored.memory.queue)?;
        let doubts = stored.doubts.borrow();
        if doubts.is_empty() { Ok(()) } else { self.table.doubts.inherit(&doubts) }
    }

    fn check_elements(&mut self, stored: &Stored) -> Result<(), Error> {
        let Stored { element, len, .. } = stored;
        let count = if element.narrow.is_some() { 1 } else { *len };
        let Some(wanted) =
            self.port().layout.as_ref().filter(|wanted| fits(wanted, &element.layout, count))
        else {
            return Err(self.mismatch(format_args!("{len} of `{}`", element.name)));
        };
        if element.is_packed {
            let problem = problem!(BadResource, "`{}` is given packed vertices", self.port().name);
            return Err(problem
                .help("make the buffer with `buffer`, which a draw takes too")
                .into());
        }
        // Where the length matters, each buffer is checked.
        if fits(wanted, &element.layout, usize::MAX) {
            self.parts().0.element_type = Some(element.clone());
        }
        Ok(())
    }

    fn lay_vertices_out(&mut self, layout: &VertexLayout) -> Result<(), Error> {
        let Role::Vertices(input) = &self.slot().role else { return Ok(()) };
        let attributes = attributes(input, layout)?;
        self.gpu.record().require("maxVertexBufferArrayStride", layout.stride.into())?;
        let slot = self.port().slot as u32;
        let buffers = &mut self.table.variant.vertex_buffers;
        if let Some(buffer) = buffers.iter_mut().find(|buffer| buffer.slot == slot) {
            buffer.stride = layout.stride;
            buffer.attributes = attributes;
        }
        self.table.variant_has_changed = true;
        self.parts().0.element_type = None;
        Ok(())
    }

    /// A buffer, with no look at the type of its elements.
    pub(crate) fn buffer_of_any_type(&mut self, stored: &Stored) -> Result<(), Error> {
        self.take_doubts(stored)?;
        self.memory(&stored.memory, stored.element.size(stored.len))?;
        if let Role::Resource(Resource::Storage { writable: true, .. }, _) = self.slot().role {
            stored.was_written(Form::Linear);
        }
        Ok(())
    }

    /// The first bytes of some memory.
    pub(crate) fn memory(&mut self, memory: &Memory, bytes: u64) -> Result<(), Error> {
        let (layout, size) = match &self.slot().role {
            Role::Resource(Resource::Uniform { layout, min_size }, _)
                if self.port().offset == 0 =>
            {
                (layout, u64::from(*min_size))
            }
            Role::Resource(Resource::Storage { layout, .. }, _) => {
                (layout, memory.size.next_multiple_of(4))
            }
            Role::Vertices(input) => {
                let layout = input.layout.clone();
                self.lay_vertices_out(&layout)?;
                return self.vertices(memory, bytes / u64::from(layout.stride));
            }
            _ => return Err(self.mismatch("a buffer")),
        };
        if memory.size.max(bytes) < layout.size.into() {
            return Err(self.mismatch(format_args!("{bytes} bytes")));
        }
        let length = layout.array_length(bytes).unwrap_or(0) as u32;
        let bound = match self.slot().role {
            Role::Resource(_, TextForm::Absent) => Bound::Nothing,
            Role::Resource(_, TextForm::Texels) => {
                Bound::Texture { id: memory.get(Form::Texels)?, first_level: 0, levels: 1 }
            }
            _ => Bound::Buffer { id: memory.get(Form::Linear)?, size },
        };
        let is_storage = matches!(
            self.slot().role,
            Role::Resource(Resource::Storage { .. }, TextForm::Declared)
        );
        if is_storage && bound != self.slot().bound {
            self.gpu.record().require("maxStorageBufferBindingSize", size)?;
        }
        self.set(bound, length);
        Ok(())
    }

    #[inline]
    pub(crate) fn texture(&mut self, texture: &Texture) -> Result<(), Error> {
        Gpu::owns(&self.gpu.queue, &texture.gpu.queue)?;
        texture.image.check_is_whole()?;
        if self.gpu.queue.quirks.draws_mend_cube_seams
            && texture.image.descriptor.dimension.is_cube()
        {
            self.table.cubes.push(texture.image.clone());
        }
        let (first_level, levels) =
            texture.level.map_or((0, texture.image.descriptor.levels), |level| (level, 1));
        let id = texture.image.object.id;
        let bound =
            Bound::Texture { id, first_level: first_level.min(255) as u8, levels: levels as u8 };
        if bound == self.slot().bound && texture.layer.is_none() && texture.area.is_none() {
            return Ok(());
        }
        self.check_texture(texture, levels)?;
        self.set(bound, levels);
        self.set_filters(texture.image.is_filterable());
        self.table.fits_pass = None;
        self.table.has_single_levels |= texture.level.is_some();
        Ok(())
    }

    fn set_filters(&mut self, filters: bool) {
        let was = std::mem::replace(&mut self.parts().1.filters, filters);
        self.table.filters_have_changed |= was != filters;
    }

    fn check_texture(&self, texture: &Texture, levels: u32) -> Result<(), Error> {
        let name = &self.port().name;
        let Role::Resource(Resource::Texture { texture: wanted, .. }, _) = self.slot().role else {
            return Err(self.mismatch("a texture"));
        };
        let is_part = texture.layer.is_some() || texture.area.is_some();
        ensure!(
            !is_part,
            BadResource,
            "`{name}` takes a whole texture or one level, not a layer or an area"
        );
        if texture.level.is_some() {
            texture.texels()?;
        }
        let given = &texture.image.descriptor;
        let has_depth = given.format.has_depth_aspect();
        let is_of_class = match wanted.class {
            TextureClass::Sampled(scalar) | TextureClass::Multisampled(scalar) => {
                let is_stencil = given.format.has_stencil_aspect() && !has_depth;
                !is_stencil
                    && scalar
                        == if has_depth { Scalar::F32 } else { channels::scalar(given.format) }
            }
            TextureClass::Depth | TextureClass::DepthMultisampled => has_depth,
            TextureClass::Storage(format, access) => {
                let flag = match access {
                    Access::Read => Flags::STORAGE_READ_ONLY,
                    Access::Write => Flags::STORAGE_WRITE_ONLY,
                    Access::ReadWrite => Flags::STORAGE_READ_WRITE,
                };
                let is_it = given.format == crate::device::storage_format(format);
                is_it
                    && given.is_storage
                    && levels == 1
                    && texture.image.features.flags.contains(flag)
            }
            TextureClass::External => {
                given.format.components() == 4 && texture.image.is_filterable() && levels == 1
            }
        };
        if !is_of_class
            || wanted.dimension != given.dimension
            || wanted.is_multisampled() != (given.samples > 1)
        {
            let storage = if given.is_storage { " for storage" } else { "" };
            return Err(self.mismatch(format_args!(
                "a {} texture of {:?}{storage} (levels: {levels}, samples: {})",
                given.dimension, given.format, given.samples
            )));
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn sampler_value(&mut self, value: SamplerValue) -> Result<(), Error> {
        if self.slot().sampler == Some(value) {
            return Ok(());
        }
        cold(|| {
            self.sampler(&self.gpu.sampler_of(value)?.0)?;
            self.parts().1.sampler = Some(value);
            Ok(())
        })
    }

    #[inline]
    pub(crate) fn sampler(&mut self, sampler: &SamplerObject) -> Result<(), Error> {
        Gpu::owns(&self.gpu.queue, &sampler.object.queue)?;
        let bound = Bound::Sampler(sampler.object.id);
        if bound == self.slot().bound {
            return Ok(());
        }
        let Role::Resource(Resource::Sampler { comparison, filtering }, _) = self.slot().role
        else {
            return Err(self.mismatch("a sampler"));
        };
        if comparison != sampler.compares {
            return Err(self.mismatch(if comparison {
                "one that does not compare"
            } else {
                "one that compares"
            }));
        }
        let name = &self.port().name;
        let may_filter = filtering || comparison;
        ensure!(
            may_filter || !sampler.filters,
            BadResource,
            "`{name}` reads integers or depths, so it cannot filter"
        );
        self.set(bound, 0);
        self.set_filters(sampler.filters && !comparison);
        Ok(())
    }
}
