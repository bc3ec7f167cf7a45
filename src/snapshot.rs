//! A module's whole reviewable form, for a snapshot test.

use crate::reflect::{Attribute, Layout, Reflection, Resource, Shape};
use crate::{Backend, Error, GlslEs300, Module, Wgsl, host_features_for};
use std::fmt::{Display, Formatter, Result, Write};

/// What a module needs, how its buffers are laid out, and each target's text or refusal, as Markdown.
///
/// It is the same on every machine and in every checkout, and has no paths or line numbers.
///
/// ```
/// # use typeshade::prelude::*;
/// # #[shader(fragment)] fn fs() -> Vec4 { Vec4::ONE }
/// let text = typeshade::snapshot(&module! { entries: [fs] }?); // for `insta::assert_snapshot!`
/// assert!(text.contains("## glsl-es300"));
/// # Ok::<(), typeshade::Error>(())
/// ```
pub fn snapshot(module: &Module) -> String {
    Snapshot(module).to_string()
}

struct Snapshot<'a>(&'a Module);

impl Display for Snapshot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let (module, reflection) = (self.0, self.0.reflect());
        writeln!(
            f,
            "## Requirements\n\n- capabilities: {}",
            list(reflection.required_features.iter())
        )?;
        writeln!(f, "- language features: {}", list(&reflection.required_language_features))?;
        reflection
            .required_limits
            .iter()
            .try_for_each(|(name, least)| writeln!(f, "- {name}: {least}"))?;
        interface(f, &reflection)?;

        target(f, module, &Wgsl::default(), |f, text| writeln!(f, "\n```wgsl\n{text}```"))?;
        // GLSL has only constants.
        let unset = module.program().overrides.items().iter().filter(|item| item.default.is_none());
        let overrides = unset.map(|item| (item.name.to_string(), 1.0)).collect();
        let writer = &GlslEs300 { overrides, ..GlslEs300::default() };
        target(f, module, writer, |f, glsl| {
            for (name, value) in &writer.overrides {
                writeln!(f, "- override `{name}`, shown as {value}")?;
            }
            for program in glsl.programs {
                writeln!(f, "\n### {}\n", list(&program.entries))?;
                for block in &program.bindings.blocks {
                    writeln!(
                        f,
                        "- block {}: `{}`, {} bytes of {}",
                        block.binding, block.name, block.size, block.source
                    )?;
                }
                for unit in &program.bindings.textures {
                    writeln!(f, "- unit {}: `{}`, {}", unit.unit, unit.name, unit.source)?;
                }
                for text in
                    [program.vertex, program.fragment].iter().filter(|text| !text.is_empty())
                {
                    writeln!(f, "\n```glsl\n{text}```")?;
                }
            }
            Ok(())
        })
    }
}

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let all: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if all.is_empty() { "none".into() } else { all.join(", ") }
}

fn interface(f: &mut Formatter<'_>, reflection: &Reflection) -> Result {
    writeln!(f, "\n## Interface\n")?;
    let ports = |ports: &[Attribute]| {
        list(ports.iter().map(|port| format!("`{}` at {}", port.name, port.location)))
    };
    for entry in &reflection.entries {
        writeln!(
            f,
            "- {} entry `{}`: takes {}; gives {}",
            entry.stage,
            entry.name,
            ports(&entry.inputs),
            ports(&entry.outputs)
        )?;
    }
    for item in &reflection.overrides {
        writeln!(f, "- override `{}: {}`, default {}", item.name, item.scalar, list(item.default))?;
    }
    for binding in reflection.bindings() {
        write!(f, "- {}, in {}: `{}`, ", binding.slot, list(&binding.visibility), binding.name)?;
        match &binding.resource {
            Resource::Uniform { layout, .. } => parts(f, "uniform", layout, 1),
            Resource::Storage { layout, writable: true, .. } => {
                parts(f, "read_write storage", layout, 1)
            }
            Resource::Storage { layout, .. } => parts(f, "storage", layout, 1),
            Resource::Texture { texture, .. } => writeln!(f, "`{texture}`"),
            Resource::Sampler { comparison: true, .. } => writeln!(f, "comparison sampler"),
            Resource::Sampler { .. } => writeln!(f, "sampler"),
        }?;
    }
    Ok(())
}

fn parts(f: &mut impl Write, head: &str, layout: &Layout, depth: usize) -> Result {
    let indent = "  ".repeat(depth);
    writeln!(f, "{head} `{}`, {} bytes", layout.ty, layout.size)?;
    match &layout.shape {
        Shape::Lanes { .. } => Ok(()),
        Shape::Elements { stride, element, .. } => {
            parts(f, &format!("{indent}- every {stride}:"), element, depth + 1)
        }
        Shape::Members { members } => members.iter().try_for_each(|member| {
            parts(
                f,
                &format!("{indent}- at {}: `{}`,", member.offset, member.name),
                &member.layout,
                depth + 1,
            )
        }),
    }
}

fn target<B: Backend>(
    f: &mut Formatter<'_>,
    module: &Module,
    backend: &B,
    show: impl FnOnce(&mut Formatter<'_>, B::Output) -> Result,
) -> Result {
    writeln!(f, "\n## {}\n", backend.profile().id)?;
    let both = || {
        Ok::<_, Error>((
            backend.emit(module)?,
            host_features_for(backend, module.required_features())?,
        ))
    };
    match both() {
        Ok((output, features)) => {
            writeln!(f, "- host features: {}", list(features)).and_then(|()| show(f, output))
        }
        Err(error) => {
            let problems =
                error.diagnostics().iter().map(|problem| problem.clone().at(None).to_string());
            writeln!(f, "```text\n{}\n```", problems.collect::<Vec<_>>().join("\n\n"))
        }
    }
}
