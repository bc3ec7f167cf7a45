//! From text to naga's module, with naga's errors as ours.

use crate::Text;
use crate::scan::{Scan, scan};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::valid::{
    EntryPointError, ExpressionError, FunctionError, SubgroupError, ValidationError,
};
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
    let scan = scan(&text)?;
    let module = isolated(|| read(&text, &for_naga(&text, &scan))).unwrap_or_else(|why| {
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
    let offset = |span: naga::Span| span.to_range().map(|range| range.start);
    let module = naga::front::wgsl::parse_str(source).map_err(|error| {
        let place = error.labels().find_map(|(span, _)| offset(span)).unwrap_or(0);
        let labels = error
            .labels()
            .map(|(_, label)| label)
            .filter(|label| !label.is_empty() && !error.message().contains(label));
        let problem = problem!(InvalidWgsl, "{}", error.message()).at(Some(text.locate(place)));
        labels.chain(error.notes()).fold(problem, Diagnostic::note)
    })?;

    // Uniformity and the layout of uniforms are ours to see to. Every capability is allowed here,
    // so that what WebGPU lacks gets a refusal of its own, and only if an entry reaches it.
    let flags = ValidationFlags::all()
        - ValidationFlags::CONTROL_FLOW_UNIFORMITY
        - ValidationFlags::STRUCT_LAYOUTS;
    let verdict = Validator::new(flags, Capabilities::all()).validate(&module).err();
    verdict.filter(|error| !is_too_strict(error.as_inner())).map_or(Ok(()), Err).map_err(
        |error| {
            let causes =
                std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |error| {
                    error.source()
                });
            let causes: Vec<String> =
                causes.map(|cause| without_handles(&cause.to_string())).collect();
            // The innermost is last, of the causes and of the places.
            let place = error.spans().filter_map(|(span, _)| offset(*span)).last().unwrap_or(0);
            let problem =
                problem!(InvalidWgsl, "{}", causes[causes.len() - 1]).at(Some(text.locate(place)));
            causes.iter().rev().skip(1).fold(problem, Diagnostic::note)
        },
    )?;
    Ok(module)
}

/// Whether naga may be refusing what WGSL allows. The builder then judges, as it checks all it makes.
fn is_too_strict(error: &ValidationError) -> bool {
    let (ValidationError::Function { source, .. }
    | ValidationError::EntryPoint { source: EntryPointError::Function(source), .. }) = error
    else {
        return false;
    };
    matches!(
        source,
        // After a loop that only a `return` leaves.
        FunctionError::InvalidReturnType { expression: None, .. }
            | FunctionError::InvalidArgumentPointerSpace { .. }
            // A signed id.
            | FunctionError::InvalidSubgroup(SubgroupError::InvalidOperand(_))
            // It takes a `let` for a constant.
            | FunctionError::Expression {
                source: ExpressionError::DivideByZero | ExpressionError::ShiftAmountTooLarge { .. } | ExpressionError::NegativeIndex(_) | ExpressionError::IndexOutOfBounds(..),
                ..
            }
    )
}

/// naga names things by their place in its arenas, as ` [12]`, which tells an author nothing.
fn without_handles(message: &str) -> String {
    let mut pieces = message.split(" [");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| match piece.split_once(']') {
        Some((number, rest)) if number.parse::<u32>().is_ok() => text + rest,
        _ => text + " [" + piece,
    })
}
