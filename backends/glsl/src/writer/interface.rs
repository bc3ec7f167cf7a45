//! A stage's `in` and `out` variables, and the `main` that passes them to its entry and back.

use super::syntax::{Writer, variable};
use crate::stage::HostNames;
use std::collections::BTreeMap;
use typeshade_core::ir::*;
use typeshade_core::reflect::Attribute;
use typeshade_core::write::Namer;

/// Where a variable with a location lives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Attribute,
    Varying,
    Colour,
}

impl Side {
    /// The sides that a stage reads from and writes to.
    fn of(entry: &Entry) -> [Self; 2] {
        match entry.stage {
            Stage::Vertex => [Self::Attribute, Self::Varying],
            _ => [Self::Varying, Self::Colour],
        }
    }

    /// What identifies a variable. GLSL links varyings by name, so both stages look theirs up here.
    fn key(self, port: &Port) -> Option<(Self, u32, Option<u32>)> {
        Some((self, port.location()?, port.blend_source()))
    }
}

pub(super) struct Interface<'a> {
    variables: BTreeMap<(Side, u32, Option<u32>), (Name, Port<'a>)>,
    pub host: Option<HostNames>,
}

impl<'a> Interface<'a> {
    pub fn new(
        program: &'a Program,
        [vertex, fragment]: [Option<&Entry>; 2],
        shares_fragments: bool,
        scope: &mut Namer,
    ) -> Self {
        let mut variables = BTreeMap::new();
        for entry in vertex.into_iter().chain(fragment) {
            for (side, ports) in
                Side::of(entry).into_iter().zip([program.inputs(entry), program.outputs(entry)])
            {
                let prefix = ["a", "v", "out"][side as usize];
                for (key, port) in
                    ports.into_iter().filter_map(|port| Some((side.key(&port)?, port)))
                {
                    // Such a stage knows only the location of what it will be linked with.
                    let is_open = side == Side::Varying
                        && (shares_fragments || vertex.and(fragment).is_none());
                    let name = || {
                        if is_open {
                            format!("v_location{}", key.1)
                        } else {
                            [prefix, "_", port.name].concat()
                        }
                    };
                    variables.entry(key).or_insert_with(|| (scope.claim(&name().into()), port));
                }
            }
        }
        Self { variables, host: None }
    }

    fn on(&self, side: Side) -> impl Iterator<Item = &(Name, Port<'a>)> {
        self.variables.iter().filter(move |(key, _)| key.0 == side).map(|(_, variable)| variable)
    }

    pub fn attributes(&self) -> Vec<Attribute> {
        self.on(Side::Attribute)
            .filter_map(|(name, port)| Attribute::of(&Port { name, ..*port }))
            .collect()
    }

    pub fn flat_from_first_vertex(&self) -> bool {
        self.on(Side::Varying).any(|(_, port)| port.interpolation() == Some(Interpolation::Flat))
    }

    fn name(&self, side: Side, port: &Port) -> Option<&str> {
        Some(&self.variables.get(&side.key(port)?)?.0)
    }

    pub fn declare(&self, w: &mut Writer, entry: &Entry) {
        let [input, output] = Side::of(entry);
        if let Some(host) = self.host.as_ref().filter(|_| entry.stage == Stage::Vertex) {
            w.line().text("uniform uvec2 ").text(&host.first).text(";");
        }
        for (side, direction, ports) in
            [(input, "in ", w.program.inputs(entry)), (output, "out ", w.program.outputs(entry))]
        {
            for port in &ports {
                if port.io == Some(Io::InvariantPosition) && side == output {
                    w.line().text("invariant gl_Position;");
                }
                let (Some(name), Some(location)) = (self.name(side, port), port.location()) else {
                    continue;
                };
                w.line();
                match (side, port.blend_source(), port.interpolation()) {
                    (Side::Varying, _, Some(how)) if how.is_flat() => w.text("flat "),
                    (
                        Side::Varying,
                        _,
                        Some(Interpolation::PerspectiveCentroid | Interpolation::LinearCentroid),
                    ) => w.text("centroid "),
                    (Side::Varying, ..) => w,
                    (_, Some(index), _) => {
                        w.show(format_args!("layout(location = {location}, index = {index}) "))
                    }
                    _ => w.show(format_args!("layout(location = {location}) ")),
                };
                w.text(direction).ty(port.ty).text(" ").text(name).text(";");
            }
        }
    }

    /// `code` takes a parameter for each input. It returns a lone output, or else has an `out`
    /// parameter for each.
    pub fn main(
        &self,
        w: &mut Writer,
        entry: &Entry,
        code: Handle<Function>,
        discarded: Option<Handle<Global>>,
    ) {
        let (program, names) = (w.program, w.names);
        let [input_side, output_side] = Side::of(entry);
        let returned = program.functions[code].result;
        w.leave().line().text("void main() ").braces(|w| {
            let mut outputs = Vec::new();
            for port in program.outputs(entry) {
                let is_returned = returned != Type::Void;
                let wanted = if is_returned { "result" } else { &["result_", port.name].concat() };
                let name = w.fresh(wanted);
                variable(w.line(), port.ty, &name).text(if is_returned { " = " } else { ";" });
                outputs.push((port, name));
            }
            let mut results = &outputs[..0];
            if returned == Type::Void {
                results = &outputs;
                w.line();
            }
            let inputs = program.inputs(entry);
            w.text(&names[code]).text("(").list(&inputs, |w, port| self.read(w, input_side, port));
            w.text(if inputs.is_empty() || results.is_empty() { "" } else { ", " });
            w.list(results, |w, (_, name)| _ = w.text(name)).text(");");
            discarded.map(|flag| {
                w.line()
                    .text("if (")
                    .text(&names[flag])
                    .text(") ")
                    .braces(|w| _ = w.line().text("discard;"))
            });

            // The position first, since a linear varying is scaled by it.
            typeshade_core::sort_few(&mut outputs, |(port, _)| {
                port.built_in() != Some(BuiltIn::Position)
            });
            for (port, name) in &outputs {
                self.write(w, output_side, port, name);
            }
        });
    }

    fn read(&self, w: &mut Writer, side: Side, port: &Port) {
        w.text(match port.built_in() {
            None => self.name(side, port).unwrap_or_default(),
            Some(BuiltIn::Position) => "gl_FragCoord",
            Some(BuiltIn::VertexIndex) => "uint(gl_VertexID)",
            Some(BuiltIn::InstanceIndex) => "uint(gl_InstanceID)",
            Some(BuiltIn::ViewIndex) => "gl_ViewID_OVR",
            Some(BuiltIn::FrontFacing) => "gl_FrontFacing",
            Some(other) => unreachable!("the gate refuses `{other}`"),
        });
        w.text(if is_linear(side, port) { " * gl_FragCoord.w" } else { "" });
        match (&self.host, port.built_in()) {
            (Some(host), Some(BuiltIn::VertexIndex)) => w.text(" + ").text(&host.first).text(".x"),
            (Some(host), Some(BuiltIn::InstanceIndex)) => {
                w.text(" + ").text(&host.first).text(".y")
            }
            _ => w,
        };
    }

    fn write(&self, w: &mut Writer, side: Side, port: &Port, value: &str) {
        let mut line = |text: std::fmt::Arguments| _ = w.line().show(text);
        match port.built_in() {
            None => {
                let name = self.name(side, port).unwrap_or_default();
                let scale = if is_linear(side, port) { " * gl_Position.w" } else { "" };
                line(format_args!("{name} = {value}{scale};"));
            }
            Some(BuiltIn::Position) => {
                line(format_args!("// WebGPU's rows run downwards, and its depth from 0."));
                line(format_args!(
                    "gl_Position = vec4({value}.x, -{value}.y, 2.0 * {value}.z - {value}.w, {value}.w);"
                ));
                if let Some(HostNames { depth_from_zero, .. }) = &self.host {
                    line(format_args!("if ({depth_from_zero}) {{ gl_Position.z = {value}.z; }}"));
                }
                line(format_args!("gl_PointSize = 1.0;"));
            }
            Some(BuiltIn::FragDepth) => line(format_args!("gl_FragDepth = {value};")),
            Some(BuiltIn::ClipDistances) => {
                for at in 0..w.program.types.part_count(port.ty).unwrap_or(0) {
                    w.line().show(format_args!("gl_ClipDistance[{at}] = {value}[{at}];"));
                }
            }
            Some(other) => unreachable!("the gate refuses `{other}`"),
        }
    }
}

/// GLSL ES always corrects for perspective. Scaling by `w` before and by `1 / w` after undoes that.
fn is_linear(side: Side, port: &Port) -> bool {
    side == Side::Varying
        && matches!(
            port.interpolation(),
            Some(Interpolation::Linear | Interpolation::LinearCentroid)
        )
}
