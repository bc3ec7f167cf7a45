//! Programs, and the state that goes with each pipeline.

use super::driver::Driver;
use super::formats::{self, texture_format};
use super::objects::{GlPipeline, GlProgram, Use};
use super::offer::IS_WEB;
use super::platform::ExtensionCall;
use super::state::{Setting, Settings};
use crate::device::{Id, PipelineDescriptor, SamplerDescriptor, State};
use glow::HasContext;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use typeshade_artifact::{Artifact, Code, Constant, Glsl};
use typeshade_core::ir::Scalar;
use typeshade_core::{Error, problem};
use wgpu_types::*;

const NO_FRAGMENT_STAGE: &str = "#version 300 es\nvoid main() {}";

fn glsl(artifact: &Artifact) -> &Glsl {
    match &artifact.code {
        Code::Glsl(glsl) => glsl,
        Code::Wgsl { .. } => unreachable!("each artifact is compiled for the device's language"),
    }
}

/// Each uniform block: its name, its slot and its binding. Both stages read a slot from one binding,
/// which a draw then sets once.
fn blocks(descriptor: &PipelineDescriptor) -> Vec<(&String, u32, u32)> {
    let mut blocks: Vec<(&String, u32, u32)> = Vec::new();
    let mut unused = 0..;
    for stage in descriptor.stages.iter() {
        for (name, index) in &glsl(&stage.artifact).blocks {
            let slot = stage.slots[*index as usize];
            let shared = blocks.iter().find(|&&(_, other, _)| other == slot);
            let binding = shared.map(|&(.., binding)| binding).or_else(|| unused.next());
            blocks.extend(binding.map(|binding| (name, slot, binding)));
        }
    }
    blocks
}

/// A float goes by its bits, since some compilers misread some decimals.
fn declaration(Constant { key, scalar, value, .. }: &Constant) -> String {
    let (ty, from_bits) = match scalar {
        Scalar::Bool => ("bool", "bool"),
        Scalar::I32 => ("int", "int"),
        Scalar::U32 => ("uint", "uint"),
        Scalar::F32 | Scalar::F16 => ("float", "uintBitsToFloat"),
    };
    format!("const {ty} {key} = {from_bits}({}u);", scalar.word(*value))
}

/// What GL's blending and colour mask must be for one target.
#[derive(Clone, Copy, PartialEq)]
struct Output {
    blend: Option<([u32; 2], [u32; 4])>,
    mask: [bool; 4],
}

impl From<&ColorTargetState> for Output {
    fn from(target: &ColorTargetState) -> Self {
        let blend = target.blend.map(|BlendState { color, alpha }| {
            let factors = [color.src_factor, color.dst_factor, alpha.src_factor, alpha.dst_factor];
            (
                [color.operation, alpha.operation].map(formats::blend_operation),
                factors.map(formats::blend_factor),
            )
        });
        let channels =
            [ColorWrites::RED, ColorWrites::GREEN, ColorWrites::BLUE, ColorWrites::ALPHA];
        Self { blend, mask: channels.map(|channel| target.write_mask.contains(channel)) }
    }
}

impl Driver {
    pub fn create_pipeline(
        &mut self,
        id: Id,
        descriptor: &PipelineDescriptor,
    ) -> Result<(), Error> {
        let state = descriptor.state.as_ref().expect("no compute entry is compiled to GLSL");
        self.check(state)?;
        let mut pipeline = GlPipeline {
            program: self.program(descriptor)?,
            settings: Settings::default(),
            per_target: Vec::new(),
            stencil: None,
            drawn: 0,
            topology: formats::topology(state.primitive.topology),
            uses: vec![Vec::new(); descriptor.slots],
            vertex_buffers: descriptor.variant.vertex_buffers.clone(),
            layout: self.known_layout(&descriptor.variant.vertex_buffers).unwrap_or(id),
        };
        pipeline.settings.push(Setting::Program(pipeline.program.raw));
        self.add_uses(&mut pipeline, descriptor)?;
        self.add_rasterizer(
            &mut pipeline,
            state,
            descriptor.stages[0].artifact.interface.clip_distances,
        );
        add_depth_stencil(&mut pipeline, state.depth_stencil.as_ref());
        self.add_outputs(&mut pipeline, &state.targets)?;
        self.pipelines.insert(id, Rc::new(pipeline));
        Ok(())
    }

    /// Refuses what WebGPU has and this context lacks.
    fn check(&self, state: &State) -> Result<(), Error> {
        let adapter = &self.record.adapter;
        let all_samples = (1 << state.multisample.count) - 1;
        ensure!(
            state.multisample.mask & all_samples == all_samples,
            DeviceLacks,
            "{adapter} has no sample mask"
        );
        let Some(tests) = &state.depth_stencil else { return Ok(()) };
        ensure!(tests.bias.clamp == 0.0, DeviceLacks, "{adapter} cannot clamp a depth bias");
        let is_float = matches!(
            tests.format,
            TextureFormat::Depth32Float | TextureFormat::Depth32FloatStencil8
        );
        let is_reversed = matches!(
            tests.depth_compare,
            Some(CompareFunction::Greater | CompareFunction::GreaterEqual)
        );
        if is_float && is_reversed && !self.extras.clip_control {
            let problem = problem!(
                DeviceLacks,
                "{adapter} lacks `EXT_clip_control`, which reversed float depth needs"
            );
            let problem =
                problem.note("without it, depths near 0 keep only 24 bits' worth of steps");
            return Err(problem.help("fall back to `Depth24Plus`, and a nearer far plane").into());
        }
        Ok(())
    }

    fn text(&self, artifact: &Artifact) -> String {
        let Glsl { head, body, depth_from_zero, .. } = glsl(artifact);
        let mut text = head.clone();
        text.extend(artifact.constants.iter().map(declaration));
        if !depth_from_zero.is_empty() {
            text += &format!("const bool {depth_from_zero} = {};", self.extras.clip_control);
        }
        text + body
    }

    /// Starts to compile and link, and does not wait.
    fn program(&mut self, descriptor: &PipelineDescriptor) -> Result<Rc<GlProgram>, Error> {
        let artifact = |at: usize| descriptor.stages.get(at).map(|stage| &stage.artifact);
        let texts = [0, 1]
            .map(|at| artifact(at).map_or_else(|| NO_FRAGMENT_STAGE.into(), |one| self.text(one)));
        let blocks = blocks(descriptor);
        let key = (texts, blocks.iter().map(|&(.., binding)| binding).collect());
        if let Some(known) = self.programs.get(&key) {
            return Ok(known.clone());
        }
        let raw = self.create(|gl| unsafe { gl.create_program() })?;
        let vertex = self.create(|gl| unsafe { gl.create_shader(glow::VERTEX_SHADER) })?;
        let fragment = self.create(|gl| unsafe { gl.create_shader(glow::FRAGMENT_SHADER) })?;
        unsafe {
            for (shader, text) in [vertex, fragment].into_iter().zip(&key.0) {
                self.gl.shader_source(shader, text);
                self.gl.compile_shader(shader);
                self.gl.attach_shader(raw, shader);
            }
            self.gl.link_program(raw);
        }
        let stages = || descriptor.stages.iter().map(|stage| glsl(&stage.artifact));
        let program = Rc::new(GlProgram {
            raw,
            shaders: [vertex, fragment],
            label: descriptor.label.clone(),
            names: [0, 1].map(|at| artifact(at).map(|one| one.names.clone()).unwrap_or_default()),
            blocks: blocks.into_iter().map(|(name, _, binding)| (name.clone(), binding)).collect(),
            units: stages().flat_map(|stage| &stage.units).map(|unit| unit.name.clone()).collect(),
            first_name: glsl(&descriptor.stages[0].artifact).first.clone(),
            first: Cell::new([0; 2]),
            linked: OnceCell::new(),
        });
        self.programs.insert(key, program.clone());
        Ok(program)
    }

    /// Whether [`link`](Self::link) would not have to wait, as far as the driver can tell.
    #[cfg(target_arch = "wasm32")]
    pub fn is_linked(&self, program: &GlProgram) -> bool {
        !self.extras.parallel_compile
            || unsafe { self.gl.get_program_completion_status(program.raw) }
    }

    /// Waits for the driver, and gives the place of the uniform for the base vertex and first instance.
    pub fn link<'p>(
        &mut self,
        program: &'p GlProgram,
    ) -> Result<Option<&'p glow::UniformLocation>, Error> {
        let linked = program.linked.get_or_init(|| self.finish_linking(program));
        linked.as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    fn finish_linking(
        &mut self,
        program: &GlProgram,
    ) -> Result<Option<glow::UniformLocation>, Error> {
        let GlProgram { raw, label, .. } = program;
        let gl = &self.gl;
        unsafe {
            if !gl.get_program_link_status(*raw) {
                let mut stages = program.shaders.into_iter().zip(&program.names);
                let refusal =
                    match stages.find(|&(shader, _)| !gl.get_shader_compile_status(shader)) {
                        Some((shader, names)) => self.record.refusal(
                            &format!("a shader of {label}"),
                            names.restore(&gl.get_shader_info_log(shader)),
                        ),
                        None => self
                            .record
                            .refusal(&format!("to link {label}"), gl.get_program_info_log(*raw)),
                    };
                return Err(refusal.into());
            }
            self.state.set(Setting::Program(*raw));
            for &(ref name, binding) in &program.blocks {
                gl.get_uniform_block_index(*raw, name)
                    .inspect(|&index| gl.uniform_block_binding(*raw, index, binding));
            }
            for (unit, name) in (0..).zip(&program.units) {
                gl.uniform_1_i32(gl.get_uniform_location(*raw, name).as_ref(), unit);
            }
            let has_first = !program.first_name.is_empty();
            Ok(has_first.then(|| gl.get_uniform_location(*raw, &program.first_name)).flatten())
        }
    }

    fn add_uses(
        &mut self,
        pipeline: &mut GlPipeline,
        descriptor: &PipelineDescriptor,
    ) -> Result<(), Error> {
        for (_, slot, binding) in blocks(descriptor) {
            pipeline.uses[slot as usize] = vec![Use::Block(binding)];
        }
        let mut units = 0..;
        for stage in descriptor.stages.iter() {
            let mut add = |binding: u32, usage| {
                pipeline.uses[stage.slots[binding as usize] as usize].push(usage)
            };
            let glsl = glsl(&stage.artifact);
            for (pair, unit) in glsl.units.iter().zip(&mut units) {
                add(pair.texture, Use::Texture(unit));
                if let Some(sampler) = pair.sampler {
                    add(sampler, Use::Sampler(unit));
                } else {
                    let nearest = self
                        .nearest
                        .map_or_else(|| self.sampler(&SamplerDescriptor::default()), Ok)?;
                    pipeline.settings.push(Setting::Sampler(unit, *self.nearest.insert(nearest)));
                }
            }
        }
        for (at, buffer) in descriptor.variant.vertex_buffers.iter().enumerate() {
            pipeline.uses[buffer.slot as usize].push(Use::VertexBuffer(at));
        }
        Ok(())
    }

    fn add_rasterizer(&self, pipeline: &mut GlPipeline, state: &State, clip_distances: u32) {
        let PrimitiveState { front_face, cull_mode, unclipped_depth, .. } = state.primitive;
        let settings = &mut pipeline.settings;
        // Each vertex stage turns its picture over, so that row 0 is the top. That turns the winding too.
        settings.push(Setting::FrontFace(if front_face == FrontFace::Ccw {
            glow::CW
        } else {
            glow::CCW
        }));
        settings.push(Setting::Switch(glow::CULL_FACE, cull_mode.is_some()));
        settings.extend(cull_mode.map(|face| {
            Setting::CullFace(if face == Face::Front { glow::FRONT } else { glow::BACK })
        }));
        settings.push(Setting::Switch(
            glow::SAMPLE_ALPHA_TO_COVERAGE,
            state.multisample.alpha_to_coverage_enabled,
        ));
        // Looking for a restart costs some drivers a pass over the indices. WebGL2 always looks.
        if !IS_WEB {
            let is_strip = state.primitive.topology.is_strip();
            settings.push(Setting::Switch(glow::PRIMITIVE_RESTART_FIXED_INDEX, is_strip));
        }
        if self.record.has("depth-clip-control") {
            settings.push(Setting::Switch(glow::DEPTH_CLAMP, unclipped_depth));
        }
        if self.record.has("clip-distances") {
            settings.extend((0..8).map(|plane| {
                Setting::Switch(glow::CLIP_DISTANCE0 + plane, plane < clip_distances)
            }));
        }
    }

    fn add_outputs(
        &self,
        pipeline: &mut GlPipeline,
        targets: &[ColorTargetState],
    ) -> Result<(), Error> {
        let written = Vec::from_iter(
            (0_u32..).zip(targets).filter(|(_, target)| !target.write_mask.is_empty()),
        );
        // Where none is written the mask says so, which is cheaper than other draw buffers.
        let drawn = written.iter().map(|(at, _)| 1 << at).reduce(|all, one| all | one);
        pipeline.drawn = drawn.unwrap_or((1 << targets.len()) - 1);

        // GL never blends integers, so those agree with any blend.
        let is_integer = |target: &ColorTargetState| {
            texture_format(target.format).is_some_and(|format| format.is_integer())
        };
        let leading =
            written.iter().map(|(_, target)| *target).min_by_key(|target| is_integer(target));
        let common = leading.map_or(Output { blend: None, mask: [false; 4] }, Output::from);
        pipeline.settings.push(Setting::ColorMask(common.mask));
        pipeline.settings.push(Setting::Switch(glow::BLEND, common.blend.is_some()));

        let differs = |&&(_, target): &&(u32, &ColorTargetState)| {
            let own = Output::from(target);
            own.mask != common.mask || own.blend != common.blend && !is_integer(target)
        };
        for &(at, target) in written.iter().filter(differs) {
            let adapter = &self.record.adapter;
            ensure!(
                self.extras.indexed_blending,
                DeviceLacks,
                "{adapter} has one blend and one mask for all targets"
            );
            let Output { blend, mask } = target.into();
            pipeline.per_target.extend([
                ExtensionCall::ColorMask(at, mask),
                ExtensionCall::Blend(at, blend.is_some()),
            ]);
            if let Some((equations, factors)) = blend {
                pipeline.per_target.extend([
                    ExtensionCall::BlendEquation(at, equations),
                    ExtensionCall::BlendFunction(at, factors),
                ]);
            }
        }
        // What is set for one target must be saved first, and so set for all.
        let replace = ([glow::FUNC_ADD; 2], [glow::ONE, glow::ZERO, glow::ONE, glow::ZERO]);
        if let Some((equations, factors)) =
            common.blend.or((!pipeline.per_target.is_empty()).then_some(replace))
        {
            pipeline
                .settings
                .extend([Setting::BlendEquation(equations), Setting::BlendFunction(factors)]);
        }
        Ok(())
    }
}

fn add_depth_stencil(pipeline: &mut GlPipeline, tests: Option<&DepthStencilState>) {
    let settings = &mut pipeline.settings;
    let depth = tests.filter(|tests| tests.is_depth_enabled());
    settings.push(Setting::Switch(glow::DEPTH_TEST, depth.is_some()));
    if let Some(tests) = depth {
        settings.push(Setting::DepthFunction(
            tests.depth_compare.map_or(glow::ALWAYS, formats::compare),
        ));
        settings.push(Setting::DepthMask(tests.depth_write_enabled == Some(true)));
    }
    let bias = tests.map(|tests| tests.bias).filter(DepthBiasState::is_enabled);
    settings.push(Setting::Switch(glow::POLYGON_OFFSET_FILL, bias.is_some()));
    settings
        .extend(bias.map(|bias| Setting::PolygonOffset([bias.slope_scale, bias.constant as f32])));

    let is_ignored =
        |stencil: &&StencilState| [stencil.front, stencil.back] == [StencilFaceState::IGNORE; 2];
    let stencil = tests.map(|tests| &tests.stencil).filter(|stencil| !is_ignored(stencil));
    settings.push(Setting::Switch(glow::STENCIL_TEST, stencil.is_some()));
    if let Some(StencilState { front, back, read_mask, write_mask }) = stencil {
        for (name, face) in [(glow::FRONT, front), (glow::BACK, back)] {
            let operations =
                [face.fail_op, face.depth_fail_op, face.pass_op].map(formats::stencil_operation);
            settings.extend([
                Setting::StencilOperation(name, operations),
                Setting::StencilMask(name, write_mask & 0xff),
            ]);
        }
        pipeline.stencil = Some([
            formats::compare(front.compare),
            formats::compare(back.compare),
            read_mask & 0xff,
        ]);
    }
}
