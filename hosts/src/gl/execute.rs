//! Commands as GL calls.

use super::driver::Driver;
use super::objects::{GlFramebuffer, GlPipeline, GlVertexArray, Storage, Use};
use super::state::Setting;
use crate::device::{Bound, Command, Id, Rectangle, Targets};
use glow::HasContext;
use std::rc::Rc;
use typeshade_core::Error;
use typeshade_core::glam::UVec2;
use wgpu_types::IndexFormat;

fn lanes(Rectangle { origin, size }: Rectangle) -> [i32; 4] {
    [origin.x, origin.y, size.x, size.y].map(|lane| lane as i32)
}

/// What holds from the start of a pass to its end.
struct Pass {
    framebuffer: Option<Rc<GlFramebuffer>>,
    values: Option<glow::Buffer>,
    stencil_reference: u32,
    index_buffer: Option<(Id, IndexFormat)>,
    /// The key of a vertex array: a layout, and then its vertex buffers.
    vertices: Vec<Id>,
}

type Commands<'a> = std::slice::Iter<'a, Command>;

impl Driver {
    pub fn execute(&mut self, commands: &[Command], values: Id) -> Result<(), Error> {
        let values = self.buffers.get(values).map(|buffer| buffer.raw);
        let mut commands = commands.iter();
        while let Some(command) = commands.next() {
            self.wait_for_passes();
            match command {
                Command::BeginRenderPass(targets) => {
                    self.run_pass(targets, values, &mut commands)?;
                    self.has_racing_pass = self.record.adapter.races_with_passes();
                }
                Command::Transfer(transfer) => self.transfer(transfer)?,
                Command::Lap(stopwatch) => self.lap(*stopwatch),
                _ => unreachable!("GL has no compute pass, and all else is in a render pass"),
            }
        }
        Ok(())
    }

    fn wait_for_passes(&mut self) {
        if std::mem::take(&mut self.has_racing_pass) {
            unsafe { self.gl.finish() };
        }
    }

    fn run_pass(
        &mut self,
        targets: &Targets,
        values: Option<glow::Buffer>,
        commands: &mut Commands,
    ) -> Result<(), Error> {
        let framebuffer = self.begin_pass(targets)?;
        self.state
            .set(Setting::Viewport(lanes(Rectangle { origin: UVec2::ZERO, size: targets.size })));
        self.state.set(Setting::DepthRange([0.0, 1.0]));
        self.state.set(Setting::BlendColor([0.0; 4]));
        self.state.set(Setting::Switch(glow::SAMPLE_COVERAGE, false));
        if self.extras.clip_control {
            self.state.set(Setting::ClipControl([glow::LOWER_LEFT, glow::ZERO_TO_ONE]));
        }
        let mut pass = Pass {
            framebuffer,
            values,
            stencil_reference: 0,
            index_buffer: None,
            vertices: Vec::new(),
        };
        let mut next = commands.next();
        loop {
            next = match next {
                Some(Command::EndPass) | None => return self.end_pass(targets),
                Some(&Command::Pipeline(id)) => self.run_pipeline(id, &mut pass, commands)?,
                Some(other) => {
                    self.set_dynamic(other, &mut pass);
                    commands.next()
                }
            }
        }
    }

    fn set_dynamic(&mut self, command: &Command, pass: &mut Pass) {
        match *command {
            Command::Viewport(viewport, depths) => {
                self.state.set(Setting::Viewport(lanes(viewport)));
                self.state.set(Setting::DepthRange(depths));
            }
            Command::Scissor(scissor) => {
                self.state.set(Setting::Switch(glow::SCISSOR_TEST, true));
                self.state.set(Setting::Scissor(lanes(scissor)));
            }
            Command::BlendConstant(color) => self.state.set(Setting::BlendColor(color)),
            Command::StencilReference(reference) => pass.stencil_reference = reference,
            Command::IndexBuffer(id, format) => pass.index_buffer = Some((id, format)),
            _ => unreachable!("GL is given no indirect draw, and no draw before a pipeline"),
        }
    }

    fn set_stencil_function(&mut self, pipeline: &GlPipeline, reference: u32) {
        if let Some([front, back, mask]) = pipeline.stencil {
            self.state.set_inline(Setting::StencilFunction(glow::FRONT, [front, reference, mask]));
            self.state.set_inline(Setting::StencilFunction(glow::BACK, [back, reference, mask]));
        }
    }

    fn use_pipeline(&mut self, pipeline: &GlPipeline, pass: &Pass) {
        self.state.set_all(&pipeline.settings);
        self.set_stencil_function(pipeline, pass.stencil_reference);
        self.draw_to(pass.framebuffer.as_deref(), pipeline.drawn);
        if !pipeline.per_target.is_empty() {
            pipeline.per_target.iter().for_each(|&call| unsafe { self.context.call(call) });
            self.state.forget(Setting::Switch(glow::BLEND, false));
            self.state.forget(Setting::ColorMask([false; 4]));
            self.state.forget(Setting::BlendEquation([0; 2]));
            self.state.forget(Setting::BlendFunction([0; 4]));
        }
    }

    /// Runs commands until the pipeline or the pass ends, and returns the one that ends it.
    fn run_pipeline<'c>(
        &mut self,
        id: Id,
        pass: &mut Pass,
        commands: &mut Commands<'c>,
    ) -> Result<Option<&'c Command>, Error> {
        let pipeline = &*self.pipelines[id].clone();
        let first_uniform = self.link(&pipeline.program)?;
        self.use_pipeline(pipeline, pass);
        pass.vertices.clear();
        pass.vertices.resize(1 + pipeline.vertex_buffers.len(), pipeline.layout);

        let mut array: Option<Rc<GlVertexArray>> = None;
        for command in commands {
            let (first, instances) = match command {
                &Command::Bind { slot, bound } => {
                    for &usage in &pipeline.uses[slot as usize] {
                        if let (Use::VertexBuffer(at), Bound::Buffer { id, .. }) = (usage, bound) {
                            pass.vertices[1 + at] = id;
                            array = None;
                        } else {
                            self.bind(usage, bound, pass.values);
                        }
                    }
                    continue;
                }
                Command::Draw { instances, .. } => ([0, instances.start], instances),
                Command::DrawIndexed { base_vertex, instances, .. } => {
                    ([*base_vertex as u32, instances.start], instances)
                }
                Command::Pipeline(_) | Command::EndPass => return Ok(Some(command)),
                other => {
                    self.set_dynamic(other, pass);
                    if let Command::StencilReference(reference) = *other {
                        self.set_stencil_function(pipeline, reference);
                    }
                    continue;
                }
            };

            let array = match &mut array {
                Some(bound) => bound,
                none => none.insert(self.bind_vertex_array(&pass.vertices)?),
            };
            if array.first.get() != Some(first) {
                self.point_attributes(array, pipeline, &pass.vertices[1..], first);
            }
            if first_uniform.is_some() && pipeline.program.first.replace(first) != first {
                unsafe { self.gl.uniform_2_u32(first_uniform, first[0], first[1]) };
            }
            self.draw(command, pipeline.topology, instances.len() as i32, array, pass);
        }
        Ok(None)
    }

    #[inline(always)]
    fn draw(
        &self,
        command: &Command,
        topology: u32,
        instances: i32,
        array: &GlVertexArray,
        pass: &Pass,
    ) {
        let gl = &*self.gl;
        unsafe {
            match (command, pass.index_buffer) {
                (Command::Draw { vertices, .. }, _) if instances == 1 => {
                    gl.draw_arrays(topology, vertices.start as i32, vertices.len() as i32);
                }
                (Command::Draw { vertices, .. }, _) => {
                    gl.draw_arrays_instanced(
                        topology,
                        vertices.start as i32,
                        vertices.len() as i32,
                        instances,
                    );
                }
                (Command::DrawIndexed { indices, .. }, Some((id, format))) => {
                    if array.index_buffer.replace(Some(id)) != Some(id) {
                        gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(self.buffers[id].raw));
                    }
                    let index = if format == IndexFormat::Uint16 {
                        glow::UNSIGNED_SHORT
                    } else {
                        glow::UNSIGNED_INT
                    };
                    let start = (indices.start * format.byte_size()) as i32;
                    if instances == 1 {
                        gl.draw_elements(topology, indices.len() as i32, index, start);
                    } else {
                        gl.draw_elements_instanced(
                            topology,
                            indices.len() as i32,
                            index,
                            start,
                            instances,
                        );
                    }
                }
                _ => unreachable!("an indexed draw comes after its buffer"),
            }
        }
    }

    #[inline(always)]
    fn bind(&mut self, usage: Use, bound: Bound, values: Option<glow::Buffer>) {
        match (usage, bound, values) {
            (Use::Block(index), Bound::Value { offset, size }, Some(values)) => {
                self.state.set_inline(Setting::Block(index, values, [offset as i32, size as i32]));
            }
            (Use::Block(index), Bound::Buffer { id, size }, _) => {
                self.state.set(Setting::Block(index, self.buffers[id].raw, [0, size as i32]));
            }
            (Use::Sampler(unit), Bound::Sampler(id), _) => {
                self.state.set(Setting::Sampler(unit, self.samplers[id].raw))
            }
            (Use::Texture(unit), Bound::Texture { id, first_level, levels }, _) => {
                self.bind_texture(unit, id, (first_level, levels));
            }
            _ => unreachable!("each slot was given what it takes"),
        }
    }

    pub fn bind_texture(&mut self, unit: u32, id: Id, (first, count): (u8, u8)) {
        let texture = &mut self.textures[id];
        let Storage::Texture(raw) = texture.storage else {
            unreachable!("GLSL has no multisampled texture")
        };
        self.state.set_inline(Setting::Texture(unit, texture.target, raw));
        if texture.visible_levels.replace((first, count)) != Some((first, count)) {
            self.state.set(Setting::ActiveTexture(unit));
            unsafe {
                self.gl.tex_parameter_i32(texture.target, glow::TEXTURE_BASE_LEVEL, first.into());
                self.gl.tex_parameter_i32(
                    texture.target,
                    glow::TEXTURE_MAX_LEVEL,
                    (first + count - 1).into(),
                );
            }
        }
    }
}
