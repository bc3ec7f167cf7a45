//! Finds an `f64` that nobody asked for.
//!
//! Rust makes a float literal an `f64` where nothing says otherwise, and a GPU takes some hundred
//! times as long over that. So a shader may compute with `f64` only if something in it names the type.

use super::*;

#[derive(Default)]
pub(in crate::lower) struct Doubles {
    is_named: bool,
    /// The first operation on `f64`s that is left for run time.
    first_work: Option<Span>,
}

impl Doubles {
    pub fn note_name(&mut self, is_named: bool) {
        self.is_named |= is_named;
    }

    pub fn note_work(&mut self, span: Span) {
        self.first_work.get_or_insert(span);
    }
}

impl Lowerer<'_> {
    pub(in crate::lower) fn holds_f64(&self, ty: Type) -> bool {
        let types = &self.b.program().types;
        match ty {
            Type::Array(_) => self.holds_f64(types.part(ty, 0)),
            Type::Struct(_) => {
                self.is_double(ty) || types.parts(ty).any(|part| self.holds_f64(part))
            }
            _ => false,
        }
    }

    /// Call this when all is lowered. `given` has the types that came from outside, or go there.
    pub(in crate::lower) fn check_f64_is_meant(&mut self, given: &[Type]) {
        let Doubles { is_named: false, first_work: Some(span) } = self.doubles else { return };
        let Program { globals, types, .. } = self.b.program();
        let declared =
            types.structs.handles().filter(|&own| types.structs[own].rust_name().is_some());
        let resources = globals.items().iter().map(|global| global.ty);
        let mut named = declared.map(Type::Struct).chain(resources).chain(given.iter().copied());
        if !named.any(|ty| self.holds_f64(ty)) {
            let problem = problem!(InvalidType, "this is an `f64`, and nothing in the shader asks for one")
                .note("a float literal is an `f64` where nothing says otherwise, and that is slow on a GPU")
                .help("give one of the literals its type: `0.5_f32`, or `0.5_f64` if you mean it");
            self.b.at_span(span).report(problem);
        }
    }
}
