//! Directives and module-scope declarations.

use crate::Wgsl;
use crate::syntax::{Spelling, Writer, extent};
use typeshade_core::analysis::Reach;
use typeshade_core::ir::*;
use typeshade_core::reflect::READABLE_STORAGE_TEXTURES;
use typeshade_core::write::{Names, WGSL};
use typeshade_core::{Backend, Module, NameMap};

pub(crate) fn write(module: &Module, program: &Program, options: &Wgsl) -> (String, NameMap) {
    let reach = Reach::of(program, &program.entries);
    let mut names = Names::new(program, &reach, &WGSL);
    if options.minify {
        names.shorten(program, &reach, &program.entries, &[]);
    }
    let mut w = Writer::new(program, &names, Spelling { naga: options.naga });

    for extension in module.required_features().directives(options.profile()) {
        w.line().text("enable ").text(extension).text(";");
    }
    // Browsers that have the other language features do not all know them by name.
    if module.required_language_features().contains(&READABLE_STORAGE_TEXTURES) {
        w.line().text("requires ").text(READABLE_STORAGE_TEXTURES).text(";");
    }
    for &ty in &reach.types {
        if let Type::Struct(handle) = ty {
            structure(w.paragraph(), handle);
        }
    }
    w.paragraph();
    for &handle in &reach.constants {
        let Constant { ty, words, .. } = &program.constants[handle];
        w.line().text("const ").text(&names[handle]);
        if let Type::Scalar(scalar) = ty {
            w.text(": ").text(scalar.name());
        }
        w.text(" = ").constant(*ty, words).text(";");
    }
    reach.overrides.iter().for_each(|&handle| override_(&mut w, handle));
    w.paragraph();
    reach.globals.iter().for_each(|&handle| global(&mut w, handle));
    reach.functions.iter().for_each(|&handle| function(w.paragraph(), handle));
    (w.finish(), names.map())
}

fn structure(w: &mut Writer, handle: Handle<Struct>) {
    let (program, names, ty) = (w.program, w.names, Type::Struct(handle));
    // An attribute such as `blend_src` needs its directive, which only an entry's use brings.
    let mut uses = program.entries.iter().flat_map(|entry| {
        let function = &program.functions[entry.function];
        let params = function.params.iter().map(|param| (param.ty, entry.stage == Stage::Fragment));
        params.chain([(function.result, entry.stage == Stage::Vertex)]).filter(|used| used.0 == ty)
    });
    let is_interface = uses.clone().next().is_some();
    let is_varying = uses.any(|(_, is_varying)| is_varying);

    w.line().text("struct ").text(&names[handle]).text(" ").braces(|w| {
        for (index, member) in (0..).zip(&program.types.structs[handle].members) {
            io(w.line(), member.io.filter(|_| is_interface), member.ty, is_varying);
            stretched_size(&program.types, ty, index)
                .map(|size| w.show(format_args!("@size({size}) ")));
            w.text(names.part(ty, index)).text(": ").ty(member.ty).text(",");
        }
    });
}

/// The `@size` that a member needs for what follows it to land where the layout says.
///
/// That says all that `@align` would, and naga does not pass `@align` on to the struct around it.
fn stretched_size(types: &Types, ty: Type, index: u32) -> Option<u32> {
    let (start, member) = (types.offset(ty, index), types.facts(types.part(ty, index)));
    let (end, next) = match Some(index + 1) == types.part_count(ty) {
        true => (types.facts(ty).size, ty),
        false => (types.offset(ty, index + 1), types.part(ty, index + 1)),
    };
    let unstretched = (start + member.size).next_multiple_of(types.facts(next).plain_align);
    (unstretched != end && !member.runtime_sized).then_some(end - start)
}

fn io(w: &mut Writer, io: Option<Io>, ty: Type, is_varying: bool) {
    let Some(io) = io else { return };
    io.built_in().map(|built_in| w.show(format_args!("@builtin({built_in}) ")));
    io.location().map(|location| w.show(format_args!("@location({location}) ")));
    match (io, io.interpolation(ty)) {
        (Io::InvariantPosition, _) => w.text("@invariant "),
        (Io::BlendSource(source), _) => w.show(format_args!("@blend_src({source}) ")),
        (Io::BuiltIn(_), _) | (_, Interpolation::Perspective) => w,
        (_, how) if is_varying => w.show(format_args!("@interpolate({how}) ")),
        _ => w,
    };
}

fn override_(w: &mut Writer, handle: Handle<Override>) {
    let (Override { id, scalar, default, .. }, names) = (&w.program.overrides[handle], w.names);
    w.line();
    id.map(|id| w.show(format_args!("@id({id}) ")));
    w.text("override ").text(&names[handle]).text(": ").text(scalar.name());
    default.as_ref().map(|default| w.text(" = ").initializer(default));
    w.text(";");
}

fn global(w: &mut Writer, handle: Handle<Global>) {
    let (Global { ty, space, slot, init, .. }, names) = (&w.program.globals[handle], w.names);
    w.line();
    slot.map(|Slot { group, binding }| {
        w.show(format_args!("@group({group}) @binding({binding}) "))
    });
    w.text(match space {
        Space::Uniform => "var<uniform> ",
        Space::Storage => "var<storage, read> ",
        Space::StorageMut => "var<storage, read_write> ",
        Space::Handle => "var ",
        Space::Workgroup => "var<workgroup> ",
        Space::Immediate => "var<immediate> ",
        Space::Private => "var<private> ",
    });
    w.text(&names[handle]).text(": ").ty(*ty);
    init.as_ref().map(|words| w.text(" = ").constant(*ty, words));
    w.text(";");
}

fn function(w: &mut Writer, handle: Handle<Function>) {
    let (program, names) = (w.program, w.names);
    let function = &program.functions[handle];
    let entry = program.entries.iter().find(|entry| entry.function == handle);
    function
        .waived
        .iter()
        .for_each(|kind| _ = w.line().show(format_args!("@diagnostic(off, {kind})")));
    if let Some(Entry { stage, workgroup_size: size, .. }) = entry {
        w.line().text("@").text(stage.name());
        if *stage == Stage::Compute {
            let given = size.iter().rposition(|&count| count != Extent::Fixed(1)).unwrap_or(0);
            w.text(" @workgroup_size(")
                .list(&size[..=given], |w, &count| extent(w, count))
                .text(")");
        }
    }
    let stage = entry.map(|entry| entry.stage);
    let params = w.enter(function).into_iter().zip(&function.params);
    w.line().text("fn ").text(&names[handle]).text("(").list(params, |w, (name, param)| {
        io(w, param.io.filter(|_| entry.is_some()), param.ty, stage == Some(Stage::Fragment));
        match (w.text(&name).text(": "), param.kind) {
            (w, Kind::Value) => w.ty(param.ty),
            (w, _) => w.text("ptr<function, ").ty(param.ty).text(">"),
        };
    });
    w.text(") ");
    if function.result != Type::Void {
        io(w.text("-> "), function.result_io, function.result, false);
        w.ty(function.result).text(" ");
    }
    w.function_body();
}
