//! From a module of one entry to its artifact.

use crate::artifact::*;
use crate::needs::{self, Language, Needs};
use typeshade_core::analysis::Reach;
use typeshade_core::build::Builder;
use typeshade_core::ir::{self, BuiltIn, Global, Handle, Leaf, Program, Slot, Stage};
use typeshade_core::ir::{VertexInput, VertexLayout};
use typeshade_core::passes::{self, host_sizes, storage_to_texture};
use typeshade_core::reflect::{Layout, Reflection, Resource, override_values};
use typeshade_core::{Capability, Error, Module, NameMap, problem};
use typeshade_glsl::{BlockSource, GlslEs300, Precision, TextureSource};
use typeshade_wgsl::Wgsl;

/// How artifacts are written.
#[derive(Clone, Copy, Debug)]
pub struct Compiler {
    /// For a browser, or else for native wgpu and OpenGL ES.
    pub web: bool,
    /// With short names and no spare space.
    pub minify: bool,
    /// The precision of floats in GLSL's fragment shaders.
    pub precision: Precision,
}

impl Compiler {
    /// The one for a module that is compiled as the program runs.
    pub const LIVE: Self =
        Self { web: cfg!(target_arch = "wasm32"), minify: false, precision: Precision::High };

    /// Its WGSL writer.
    pub fn wgsl(self) -> Wgsl {
        Wgsl { naga: !self.web, minify: self.minify }
    }

    /// Its GLSL writer.
    pub fn glsl(self, overrides: &Overrides) -> GlslEs300 {
        let Self { web, minify, precision } = self;
        GlslEs300 { overrides: overrides.to_vec(), native: !web, minify, precision }
    }

    /// What a module needs of a device. Fails if the language cannot spell it.
    pub fn needs(self, module: &Module, language: Language) -> Result<Needs, Error> {
        match language {
            Language::Wgsl if cfg!(feature = "wgsl") => needs::as_wgsl(module, &self.wgsl()),
            Language::Glsl if cfg!(feature = "glsl") => needs::as_glsl(module, &self.glsl(&[])),
            _ => unreachable!("each host turns its language on"),
        }
    }

    /// Compiles one entry of a module, for a draw or a dispatch.
    pub fn entry(
        self,
        module: &Module,
        entry: &str,
        target: Target,
        overrides: &Overrides,
    ) -> Result<Artifact, Error> {
        let module = module.select(&[entry])?;
        if target.language == Language::Glsl {
            // Ahead of any lowering, so that a refusal points at the author's code.
            module.diagnose(&self.glsl(overrides)).into_result()?;
            if module.program().entries[0].stage == Stage::Compute {
                let problem = problem!(Unsupported, "GL cannot dispatch `{entry}`");
                return Err(problem.help("launch a portable entry with a `Runner`").into());
            }
        }
        self.compile(&module, target, overrides)
    }

    /// Compiles a module that has one entry.
    pub(crate) fn compile(
        self,
        authored: &Module,
        target: Target,
        overrides: &Overrides,
    ) -> Result<Artifact, Error> {
        let (module, sizes) = lower_storage(authored, target)?;
        let reflection = module.reflect();
        let mut bindings = bindings(&authored.reflect(), &reflection, sizes);
        let mut constants = constants(&module, &reflection, overrides)?;
        let needs = self.needs(&module, target.language)?;
        let entry = &reflection.entries[0];
        let (code, names, is_too_deep) = match target.language {
            Language::Wgsl if cfg!(feature = "wgsl") => {
                let ((text, names), is_too_deep) = self.wgsl().emit_for_host(&module)?;
                (Code::Wgsl { text, entry_point: entry.emitted_name.clone() }, names, is_too_deep)
            }
            Language::Glsl if cfg!(feature = "glsl") => {
                self.write_glsl(&module, overrides, &mut bindings, &mut constants)?
            }
            _ => unreachable!("each host turns its language on"),
        };
        Ok(Artifact {
            entry: entry.name.clone(),
            stage: entry.stage,
            code,
            names,
            needs,
            is_too_deep,
            samplings: samplings(module.program(), &bindings),
            bindings,
            constants,
            interface: interface(module.program(), &reflection)?,
        })
    }

    /// Also adds the uniform that the writer may want, and gives each constant its name in the text.
    fn write_glsl(
        self,
        module: &Module,
        overrides: &Overrides,
        bindings: &mut Vec<Binding>,
        constants: &mut Vec<Constant>,
    ) -> Result<(Code, NameMap, bool), Error> {
        let stage = self.glsl(overrides).emit_stage(module)?;
        constants.retain_mut(|constant| {
            let used = stage.overrides.iter().find(|(name, _)| *name == constant.name);
            let Some((_, emitted)) = used else { return false };
            constant.key = stage.names.short(emitted).unwrap_or(emitted).into();
            true
        });
        let mut blocks = Vec::new();
        for block in stage.bindings.blocks {
            let binding = match block.source {
                BlockSource::Uniform(slot) => index_of(bindings, slot),
                BlockSource::Sizes(slots) => {
                    let name_at = |slot| bindings[index_of(bindings, slot) as usize].name.clone();
                    let names = slots.into_iter().map(|slot| slot.map(name_at).unwrap_or_default());
                    bindings.push(level_counts(names.collect(), block.size)?);
                    bindings.len() as u32 - 1
                }
            };
            blocks.push((block.name, binding));
        }
        let units = stage.bindings.textures.into_iter().map(|unit| {
            let (texture, sampler) = match unit.source {
                TextureSource::Pair { texture, sampler } => (texture, sampler),
                TextureSource::Data { buffer, .. } => (buffer, None),
            };
            TextureUnit {
                name: unit.name,
                texture: index_of(bindings, texture),
                sampler: sampler.map(|slot| index_of(bindings, slot)),
            }
        });
        let glsl = Glsl {
            head: stage.head,
            body: stage.body,
            blocks,
            units: units.collect(),
            first: stage.host_names.first.to_string(),
            depth_from_zero: stage.host_names.depth_from_zero.to_string(),
        };
        Ok((Code::Glsl(glsl), stage.names, stage.is_too_deep))
    }
}

/// The slot of the uniform with the sizes, and the name of the resource that each is of.
type Sizes = (Slot, Vec<String>);

/// The lengths of buffers come from a uniform, so that a buffer can stand for an empty slice.
fn lower_storage(module: &Module, target: Target) -> Result<(Module, Option<Sizes>), Error> {
    if !module.required_features().contains(Capability::StorageBuffer) {
        return Ok((module.clone(), None));
    }
    let mut b = Builder::from(module.program().clone());
    let sizes = match target.texel_row {
        Some(row) => {
            passes::drop_mentions(&mut b);
            storage_to_texture::run_with_rows(&mut b, row)
        }
        None => host_sizes::run(&mut b),
    };
    let globals = &b.program().globals;
    let sizes = sizes.and_then(|sizes| {
        let names = sizes.resources.iter().map(|&global| globals[global].name.to_string());
        Some((globals[sizes.uniform].slot?, names.collect()))
    });
    Ok((b.finish()?, sizes))
}

fn bindings(authored: &Reflection, lowered: &Reflection, sizes: Option<Sizes>) -> Vec<Binding> {
    let sizes_slot = sizes.as_ref().map(|(slot, _)| *slot);
    let lowered_at = |slot| lowered.bindings().find(|binding| binding.slot == slot);
    let each = authored.bindings().map(|binding| {
        let kept = lowered_at(binding.slot).filter(|_| Some(binding.slot) != sizes_slot);
        let form = match (&binding.resource, kept.map(|kept| &kept.resource)) {
            (_, None) => Form::Absent,
            (Resource::Storage { .. }, Some(Resource::Texture { .. })) => Form::Texels,
            _ => Form::Declared,
        };
        let resource = binding.resource.clone();
        Binding { name: binding.name.clone(), slot: binding.slot, resource, form }
    });
    let sizes = sizes.and_then(|(slot, names)| {
        let resource = lowered_at(slot)?.resource.clone();
        Some(Binding { name: String::new(), slot, resource, form: Form::Sizes(names) })
    });
    each.chain(sizes).collect()
}

/// The uniform that GLSL reads each texture's number of levels from. It has no slot of its own.
fn level_counts(textures: Vec<String>, min_size: u32) -> Result<Binding, Error> {
    Ok(Binding {
        name: String::new(),
        slot: Slot { group: u32::MAX, binding: 0 },
        resource: Resource::Uniform { min_size, layout: Layout::of_type::<u32>()? },
        form: Form::Sizes(textures),
    })
}

fn index_of(bindings: &[Binding], slot: Slot) -> u32 {
    let is_it = |binding: &Binding| binding.slot == slot && binding.form != Form::Absent;
    bindings.iter().position(is_it).expect("the text has only resources that are reflected") as u32
}

fn samplings(program: &Program, bindings: &[Binding]) -> Vec<[u32; 2]> {
    let index = |global: Handle<Global>| Some(index_of(bindings, program.globals[global].slot?));
    let pairs = Reach::of(program, &program.entries).sampled_pairs(program).into_iter();
    pairs.filter_map(|(texture, sampler)| Some([index(texture)?, index(sampler)?])).collect()
}

fn constants(
    module: &Module,
    reflection: &Reflection,
    overrides: &Overrides,
) -> Result<Vec<Constant>, Error> {
    let words = override_values(module, overrides)?;
    let all = module.program().overrides.items().iter().zip(words);
    let used = all.filter_map(|(item, word)| {
        let used = reflection.overrides.iter().find(|used| *used.name == *item.name)?;
        Some(Constant {
            name: used.name.clone(),
            key: used.emitted_name.clone(),
            scalar: item.scalar,
            value: item.scalar.number(word?),
        })
    });
    Ok(used.collect())
}

fn interface(program: &Program, reflection: &Reflection) -> Result<Interface, Error> {
    let entry = &program.entries[0];
    let function = &program.functions[entry.function];
    let reflected = &reflection.entries[0];
    let inputs =
        function.params.iter().map(|param| ports(program, &param.name, param.ty, param.io));
    let size = reflected.workgroup_size.unwrap_or_default();
    Ok(Interface {
        inputs: inputs.flatten().collect(),
        outputs: ports(program, "result", function.result, function.result_io),
        vertex_inputs: vertex_inputs(program, entry)?,
        clip_distances: reflected.clip_distances,
        writes_depth: reflected.built_ins.contains(&BuiltIn::FragDepth),
        views: reflection.views,
        immediate_size: reflection.required_limits.max_immediate_size,
        workgroup: [0, 1, 2].map(|axis| (size[axis], reflected.workgroup_overrides[axis].clone())),
    })
}

/// The parts of a parameter or a result that have a location.
fn ports(program: &Program, name: &str, ty: ir::Type, io: Option<ir::Io>) -> Vec<Port> {
    let is_field =
        program.types.declaration(ty).and_then(|declared| declared.rust_name()).is_some();
    let located = program.ports(name, ty, io).into_iter().filter_map(|port| {
        let (scalar, lanes) = port.ty.lanes()?;
        Some(Port {
            name: port.name.into(),
            is_field,
            location: port.location()?,
            scalar,
            lanes,
            interpolation: port.interpolation()?,
            blend_source: port.blend_source(),
        })
    });
    located.collect()
}

fn vertex_inputs(program: &Program, entry: &ir::Entry) -> Result<Vec<VertexInput>, Error> {
    let mut inputs = entry.promises.vertex_inputs.clone();
    if entry.stage != Stage::Vertex || !inputs.is_empty() {
        return Ok(inputs);
    }
    for param in &program.functions[entry.function].params {
        let leaves = Leaf::all(&program.types, param.ty, param.io)?;
        let locations = Vec::from_iter(leaves.iter().filter_map(|leaf| leaf.io?.location()));
        if !locations.is_empty() {
            let layout = VertexLayout::packed(&program.types, param.ty)?;
            let name = param.name.to_string();
            inputs.push(VertexInput { name, per_instance: false, layout, locations });
        }
    }
    Ok(inputs)
}
