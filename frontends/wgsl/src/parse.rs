//! From text to naga's module, with naga's errors as ours.

use crate::Text;
use crate::scan::{Scan, scan, tokens};
use rustc_hash::FxHashMap;
use std::fmt::Write;
use typeshade_core::{Diagnostic, Error, limits, problem};

/// naga's recursion at [`limits::OPERATORS`], unoptimized too. Only the pages that it touches exist.
#[cfg(not(target_arch = "wasm32"))]
const STACK: usize = 512 << 20;

/// Starts the name of the constant that evaluates each layout attribute.
const LAYOUT: &str = "typeshade_layout_attribute_";

pub(crate) struct Parsed {
    pub text: Text<'static>,
    pub scan: Scan,
    pub module: naga::Module,
    /// The `@align` and the `@size` of a member, by the name of its struct and its position.
    pub layout: FxHashMap<(String, usize), [Option<u32>; 2]>,
}

pub(crate) fn parse(text: Text) -> Result<Parsed, Error> {
    let within = limits::check("bytes of WGSL", text.contents.len(), limits::SOURCE_BYTES);
    within.map_err(|problem| problem.at(Some(text.locate(0))))?;
    let tokens = Vec::from_iter(tokens(&text.contents));
    let scan = scan(&text, &tokens)?;
    let work = || {
        crate::expansion::check(&text, &tokens)?;
        // Before naga, whose memory is the peak.
        drop(tokens);
        read(&text, &for_naga(&text, &scan))
    };
    let module = isolated(work).unwrap_or_else(|why| {
        Err(problem!(InvalidWgsl, "naga failed on this file").at(Some(text.locate(0))).note(why))
    })?;

    let mut layout = FxHashMap::<_, [Option<u32>; 2]>::default();
    for (_, constant) in module.constants.iter() {
        let at = constant
            .name
            .as_ref()
            .and_then(|name| name.strip_prefix(LAYOUT)?.parse::<usize>().ok());
        if let (Some(of), naga::Expression::Literal(naga::Literal::U32(value))) =
            (at.and_then(|at| scan.layout.get(at)), &module.global_expressions[constant.init])
        {
            layout.entry((of.structure.clone(), of.member)).or_default()
                [usize::from(!of.is_align)] = Some(*value);
        }
    }
    Ok(Parsed { text: text.into_owned(), scan, module, layout })
}

/// The text with every byte in its place, and after it what naga needs told or is to work out.
fn for_naga(text: &Text, scan: &Scan) -> String {
    let mut source = text.contents.to_string();
    scan.hidden
        .iter()
        .for_each(|range| source.replace_range(range.clone(), &" ".repeat(range.len())));
    if scan.calls_elect {
        source.push_str("\nfn subgroupElect() -> bool { return true; }");
    }
    for (at, attribute) in scan.layout.iter().enumerate() {
        _ = write!(
            source,
            "\nconst {LAYOUT}{at} = u32{};",
            &text.contents[attribute.value.clone()]
        );
    }
    source
}

/// Runs naga on a stack of its own, from which a panic comes back as its message.
#[cfg(not(target_arch = "wasm32"))]
fn isolated<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, String> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .name("naga".into())
            .stack_size(STACK)
            .spawn_scoped(scope, work);
        thread.map_err(|error| error.to_string())?.join().map_err(|panic| {
            panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied())
                .unwrap_or_default()
                .into()
        })
    })
}

#[cfg(target_arch = "wasm32")]
fn isolated<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    Ok(work())
}

fn read(text: &Text, source: &str) -> Result<naga::Module, Diagnostic> {
    let mut module = naga::front::wgsl::parse_str(source).map_err(|error| explain(text, &error))?;
    concretize(&mut module);
    crate::validate::validate(text, &module).map(|()| module)
}

fn explain(text: &Text, error: &naga::front::wgsl::ParseError) -> Diagnostic {
    let place = error.labels().find_map(|(span, _)| span.to_range()).unwrap_or_default().start;
    let message = error.message();
    let here = |problem: Diagnostic| problem.at(Some(text.locate(place)));
    // What follows the end is not the author's.
    if let Some((wanted, _)) =
        message.split_once(", found").filter(|_| place >= text.contents.len())
    {
        return here(problem!(InvalidWgsl, "{wanted}, found the end of the file"));
    }
    if message.starts_with("Not implemented as constant expression") {
        let help = "naga cannot compute this as it parses: use a `let`, or write the value out";
        return here(problem!(InvalidWgsl, "{message}").help(help));
    }
    if error.notes().any(|note| note.ends_with("are not constant")) {
        let help = "naga cannot compute this as it parses: give a literal in it a type, as in `1f`";
        return here(problem!(InvalidWgsl, "{message}").help(help));
    }
    let labels = error.labels().map(|(_, label)| label);
    let labels = labels.filter(|label| !label.is_empty() && !message.contains(label));
    labels.chain(error.notes()).fold(here(problem!(InvalidWgsl, "{message}")), Diagnostic::note)
}

/// naga leaves the literals abstract in a call that it cannot compute, such as `mix(0.1, 1.0, 0.5)`,
/// and then refuses them. WGSL computes it in 64 bits, so those stay refused that may need more than 32.
fn concretize(module: &mut naga::Module) {
    use naga::{Expression, Literal, Scalar, TypeInner};
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    for function in module.functions.iter_mut().map(|(_, function)| function).chain(entries) {
        for (_, expression) in function.expressions.iter_mut() {
            if let Expression::Literal(Literal::AbstractFloat(value @ -4096.0..=4096.0)) =
                *expression
            {
                *expression = Expression::Literal(Literal::F32(value as f32));
            }
        }
    }
    let is_abstract = |ty: &naga::Type| ty.inner.scalar() == Some(Scalar::ABSTRACT_FLOAT);
    let found = module.types.iter().filter(|(_, ty)| is_abstract(ty));
    for (handle, mut ty) in Vec::from_iter(found.map(|(handle, ty)| (handle, ty.clone()))) {
        if let TypeInner::Scalar(scalar)
        | TypeInner::Vector { scalar, .. }
        | TypeInner::Matrix { scalar, .. } = &mut ty.inner
        {
            // The arena holds no two types alike, so this one needs a name.
            (*scalar, ty.name) = (Scalar::F32, Some(format!("concrete {}", handle.index())));
            module.types.replace(handle, ty);
        }
    }
}
