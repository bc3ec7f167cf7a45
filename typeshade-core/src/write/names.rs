//! Gives everything an identifier: the author's name where the language allows it, with no clash.

use super::{Dialect, WGSL};
use crate::analysis::Reach;
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Hands out the identifiers of one scope.
pub struct Namer<'a> {
    dialect: &'static Dialect,
    /// The module scope, if this is a function's.
    outer: Option<&'a Namer<'a>>,
    /// The built-in functions that must not be hidden, or `None` for all of them.
    visible: Option<Vec<Intrinsic>>,
    taken: FxHashSet<Name>,
    /// The same, in the order claimed.
    order: Vec<Name>,
    /// The last suffix tried for each stem, so that many temporaries take linear time.
    suffixes: FxHashMap<String, u32>,
}

impl<'a> Namer<'a> {
    fn new(
        dialect: &'static Dialect,
        outer: Option<&'a Self>,
        visible: Option<Vec<Intrinsic>>,
    ) -> Self {
        let (taken, order, suffixes) = Default::default();
        Self { dialect, outer, visible, taken, order, suffixes }
    }

    /// Takes an identifier that is as near to `wanted` as can be.
    pub fn claim(&mut self, wanted: &str) -> Name {
        let mut name = self.dialect.legalize(wanted);
        if !self.is_free(&name) {
            // Legalized again with its joint, because `gl` is fine where `gl_1` is not.
            let stem =
                self.dialect.legalize(&format!("{}_", name.trim_end_matches('_'))).into_owned();
            let mut suffix = self.suffixes.get(&stem).copied().unwrap_or(0);
            while !self.is_free(&name) {
                suffix += 1;
                name = format!("{}_{suffix}", stem.trim_end_matches('_')).into();
            }
            self.suffixes.insert(stem, suffix);
        }
        let name = Name::from(name);
        self.taken.insert(name.clone());
        self.order.push(name.clone());
        name
    }

    fn is_free(&self, name: &str) -> bool {
        let hides = |intrinsic| self.visible.as_ref().is_none_or(|used| used.contains(&intrinsic));
        !(self.taken.contains(name)
            || self.outer.is_some_and(|outer| outer.taken.contains(name))
            || self.dialect.reserves(name)
            || Intrinsic::from_name(name).is_some_and(hides)
            || StorageFormat::from_name(name).is_some())
    }

    pub(super) fn keep_visible(&mut self, intrinsic: Intrinsic) {
        if let Some(visible) = self.visible.as_mut().filter(|used| !used.contains(&intrinsic)) {
            visible.push(intrinsic);
        }
    }

    pub(super) fn mark(&self) -> usize {
        self.order.len()
    }

    /// Frees the identifiers claimed since a [`mark`](Self::mark).
    pub(super) fn release(&mut self, mark: usize) {
        for name in self.order.drain(mark..) {
            self.taken.remove(&name);
        }
    }
}

/// Fixes the identifiers that a WebGPU host sees. They are claimed first, here and by [`Names`].
pub(crate) fn assign_identifiers(program: &mut Program, reach: &Reach) {
    let mut namer = Namer::new(&WGSL, None, None);
    for entry in &mut program.entries {
        entry.identifier = namer.claim(&entry.name);
    }
    for &handle in &reach.overrides {
        program.overrides[handle].identifier = namer.claim(&program.overrides[handle].name);
    }
    for &handle in &reach.globals {
        program.globals[handle].identifier = namer.claim(&program.globals[handle].name);
    }
}

/// The module-scope identifiers of a program in one language. Index it with a handle.
pub struct Names {
    /// The module scope, where a writer claims the names of what it adds.
    pub scope: Namer<'static>,
    functions: Vec<Name>,
    overrides: Vec<Name>,
    globals: Vec<Name>,
    constants: Vec<Name>,
    structs: Vec<Name>,
    members: Vec<Vec<Name>>,
}

impl Names {
    /// Names all that is reached.
    pub fn new(program: &Program, reach: &Reach, dialect: &'static Dialect) -> Self {
        let unnamed = Name::default();
        let table = |count| vec![unnamed.clone(); count];
        let mut names = Self {
            scope: Namer::new(dialect, None, None),
            functions: table(program.functions.len()),
            overrides: table(program.overrides.len()),
            globals: table(program.globals.len()),
            constants: table(program.constants.len()),
            structs: table(program.types.structs.len()),
            members: vec![Vec::new(); program.types.structs.len()],
        };
        let scope = &mut names.scope;
        for entry in &program.entries {
            names.functions[entry.function.index()] = scope.claim(&entry.identifier);
        }
        for &handle in &reach.overrides {
            names.overrides[handle.index()] = scope.claim(&program.overrides[handle].identifier);
        }
        for &handle in &reach.globals {
            names.globals[handle.index()] = scope.claim(&program.globals[handle].identifier);
        }
        for &ty in &reach.types {
            if let Type::Struct(handle) = ty {
                let Struct { name, members, .. } = &program.types.structs[handle];
                let mut inner = Namer::new(dialect, None, Some(Vec::new()));
                names.structs[handle.index()] = scope.claim(name);
                names.members[handle.index()] =
                    members.iter().map(|m| inner.claim(&m.name)).collect();
            }
        }
        for &handle in &reach.constants {
            names.constants[handle.index()] = scope.claim(&program.constants[handle].name);
        }
        for &handle in &reach.functions {
            if names.functions[handle.index()].is_empty() {
                names.functions[handle.index()] = scope.claim(&program.functions[handle].name);
            }
        }
        names
    }

    /// The identifier of a member of a struct, a lane of a vector or a part of an exchange.
    pub fn part(&self, of: Type, index: u32) -> &str {
        match of {
            Type::Struct(handle) => &self.members[handle.index()][index as usize],
            Type::Exchange(_) => ["old_value", "exchanged"][index as usize],
            _ => ["x", "y", "z", "w"][index as usize],
        }
    }

    pub(super) fn locals(&self) -> Namer<'_> {
        Namer::new(self.scope.dialect, Some(&self.scope), Some(Vec::new()))
    }
}

macro_rules! index_by {
    ($($item:ident $table:ident,)*) => {$(
        impl std::ops::Index<Handle<$item>> for Names {
            type Output = str;

            fn index(&self, handle: Handle<$item>) -> &str {
                &self.$table[handle.index()]
            }
        }
    )*};
}
index_by! { Function functions, Override overrides, Global globals, Constant constants, Struct structs, }
