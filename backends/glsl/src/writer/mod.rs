//! Prints one program: two stages and their binding plan.

mod declarations;
mod interface;
mod keywords;
mod syntax;

use crate::passes::{self, Raised, is_lone_vertex};
use crate::plan::*;
use crate::stage::HostNames;
use crate::{GlslEs300, GlslProgram, Precision, audit};
use interface::Interface;
use std::collections::BTreeMap;
pub(crate) use syntax::lanes_name;
use syntax::{Spelling, Writer};
use typeshade_core::analysis::Reach;
use typeshade_core::ir::*;
use typeshade_core::reflect::override_values;
use typeshade_core::write::Names;
use typeshade_core::{Backend, Error, Module, Pipeline};

/// What every program of a module is printed from.
pub(crate) struct Source<'a> {
    pub options: &'a GlslEs300,
    pub raised: Raised,
    pub extensions: Vec<&'static str>,
    /// The value of each override.
    pub overrides: Vec<Option<u32>>,
    pub sharing: Sharing,
    pub reader: Reader,
}

/// Whom a text is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reader {
    AnyHost,
    /// See [`GlslStage`](crate::GlslStage).
    OwnHost,
}

/// The name of each uniform buffer's block.
type Blocks = BTreeMap<Handle<Global>, Name>;

/// Which stages may be linked with one that was written apart from them, and so must agree with it.
#[derive(Clone, Copy)]
pub(crate) struct Sharing {
    vertex: bool,
    fragment: bool,
}

impl Sharing {
    pub fn of(module: &Module) -> Self {
        let entries = &module.program().entries;
        let is_in_several = |stage| {
            let mut is_taken = vec![false; entries.len()];
            let all = module.pipelines().iter().flat_map(|pipeline| pipeline.entries());
            all.filter(|&at| entries[at].stage == stage)
                .any(|at| std::mem::replace(&mut is_taken[at], true))
        };
        Self {
            vertex: is_in_several(Stage::Vertex) || is_lone_vertex(module.program()),
            fragment: is_in_several(Stage::Fragment),
        }
    }
}

impl<'a> Source<'a> {
    pub fn new(options: &'a GlslEs300, module: &Module, reader: Reader) -> Result<Self, Error> {
        let mut raised = passes::run(module.program(), options)?;
        if reader == Reader::OwnHost {
            passes::set_uniforms_apart(&mut raised.program);
        }
        Ok(Self {
            options,
            raised,
            extensions: module.required_features().directives(options.profile()),
            overrides: override_values(module, &options.overrides)?,
            sharing: Sharing::of(module),
            reader,
        })
    }

    pub fn write(&self, module: &Module, pipeline: Pipeline) -> (GlslProgram, Option<HostNames>) {
        let authored = &module.program().entries;
        let (stages, views, precision) = match pipeline {
            Pipeline::Render { vertex, fragment } => {
                ([vertex, fragment], module.views(), self.options.precision)
            }
            // The lowering adds the full-screen entry after those of the module.
            Pipeline::Compute(kernel) => {
                ([Some(authored.len()), Some(kernel)], None, Precision::High)
            }
        };
        let program = &self.raised.program;
        let [vertex, fragment] = stages.map(|at| Some(&program.entries[at?]));
        let reach = Reach::of(program, vertex.into_iter().chain(fragment));

        // One set of names serves both stages, which must agree on all that they share.
        let mut names = Names::new(program, &reach, &keywords::GLSL);
        let uniforms =
            reach.globals.iter().filter(|&&global| program.globals[global].space == Space::Uniform);
        let blocks: Blocks = uniforms
            .map(|&global| (global, names.scope.claim(&[&names[global], "_block"].concat().into())))
            .collect();
        let declared = stages.map(|at| Some(&self.raised.interfaces[at?]));
        let mut interface =
            Interface::new(program, declared, self.sharing.fragment, &mut names.scope);
        interface.host =
            (self.reader == Reader::OwnHost).then(|| HostNames::claim(&mut names.scope));
        if self.options.minify {
            // Two stages link only if they spell a uniform alike.
            let is_open = self.sharing.vertex || self.sharing.fragment || vertex.is_none();
            let (mut shared, mut seen) = Default::default();
            for &global in blocks.keys().filter(|_| is_open) {
                program.types.collect(program.globals[global].ty, &mut seen, &mut shared);
            }
            names.shorten(program, &reach, &[], &shared);
        }

        let shader = |entry: Option<&Entry>, declared: Option<&Entry>| {
            let mut w = Writer::new(program, &names, Spelling);
            self.header(&mut w, views.filter(|_| entry.is_some_and(|e| e.stage == Stage::Vertex)));
            let Some((entry, declared)) = entry.zip(declared) else {
                w.paragraph().line().text("void main() {}");
                return w.finish();
            };
            let own = vertex.and(fragment).map(|_| Reach::of(program, [entry]));
            let reach = own.as_ref().unwrap_or(&reach);
            declarations::variables(&mut w, self, reach, &blocks);
            // After the uniforms and their structs, on which both stages must agree.
            if precision == Precision::Medium && entry.stage == Stage::Fragment {
                w.paragraph().line().text("precision mediump float;");
            }
            interface.declare(w.paragraph(), declared);
            declarations::functions(&mut w, self, reach);
            let discarded = self.raised.discarded.filter(|flag| reach.globals.contains(flag));
            interface.main(w.paragraph(), declared, entry.function, discarded);
            w.finish()
        };
        let both_names = |&handle: &Handle<Override>| {
            (program.overrides[handle].name.to_string(), names[handle].to_string())
        };
        let written = GlslProgram {
            entries: pipeline.entries().map(|at| authored[at].name.to_string()).collect(),
            vertex: vertex.map(|entry| shader(Some(entry), declared[0])).unwrap_or_default(),
            fragment: shader(fragment, declared[1]),
            bindings: BindingPlan {
                blocks: self.blocks(&reach, &blocks),
                textures: self.texture_units(&reach, &names),
                attributes: interface.attributes(),
                flat_from_first_vertex: interface.flat_from_first_vertex(),
            },
            names: names.map(),
            overrides: reach.overrides.iter().map(both_names).collect(),
        };
        if audit::IS_ON {
            audit::assert_portable(&written);
        }
        (written, interface.host)
    }

    fn header(&self, w: &mut Writer, views: Option<u32>) {
        w.line().text("#version 300 es");
        for extension in &self.extensions {
            w.line().text("#extension ").text(extension).text(" : require");
        }
        w.line().text("precision highp float;").line().text("precision highp int;");
        views.map(|views| w.line().show(format_args!("layout(num_views = {views}) in;")));
    }

    fn slot(&self, global: Handle<Global>) -> Slot {
        self.raised.program.globals[global].slot.expect("a resource has a slot")
    }

    fn blocks(&self, reach: &Reach, blocks: &Blocks) -> Vec<Block> {
        let program = &self.raised.program;
        let is_read = |member: u32, sizes| {
            reach.insts(program).any(|(_, body, inst)| {
                inst.op == Op::Member(member) && body[inst.args[0]].op == Op::Global(sizes)
            })
        };
        let block = |(binding, (&global, name)): (u32, (_, &Name))| {
            let source =
                match self.raised.lowered.sizes.as_ref().filter(|sizes| sizes.uniform == global) {
                    Some(sizes) => {
                        let members = (0..).zip(&sizes.resources);
                        BlockSource::Sizes(
                            members
                                .map(|(at, &r)| is_read(at, global).then(|| self.slot(r)))
                                .collect(),
                        )
                    }
                    None => BlockSource::Uniform(self.slot(global)),
                };
            let size = program.types.facts(program.globals[global].ty).size.next_multiple_of(16);
            Block { name: name.to_string(), binding, size, source }
        };
        (0..).zip(blocks).map(block).collect()
    }

    fn texture_units(&self, reach: &Reach, names: &Names) -> Vec<TextureUnit> {
        let Raised { program, lowered, units, .. } = &self.raised;
        let used = units.iter().filter(|unit| reach.globals.contains(&unit.global));
        let planned = (0..).zip(used).filter_map(|(number, unit)| {
            let Type::Texture(Texture { dimension, .. }) = program.globals[unit.global].ty else {
                return None;
            };
            let texture = self.slot(unit.texture);
            let source = match lowered.data_textures.iter().find(|data| data.global == unit.texture)
            {
                Some(data) => TextureSource::Data { buffer: texture, channels: data.channels },
                None => {
                    TextureSource::Pair { texture, sampler: unit.sampler.map(|s| self.slot(s)) }
                }
            };
            Some(TextureUnit { name: names[unit.global].into(), unit: number, dimension, source })
        });
        planned.collect()
    }
}
