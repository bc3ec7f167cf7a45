//! Gives everything an identifier: the author's name where the language allows it, with no clash.

use super::minify::{NameMap, Shortener, pieces};
use super::{Dialect, WGSL};
use crate::analysis::Reach;
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

/// Hands out the identifiers of one scope.
pub struct Namer<'a> {
    dialect: &'static Dialect,
    /// The module scope, if this is a function's.
    outer: Option<&'a Names>,
    /// For each built-in function, whether it must not be hidden.
    visible: [bool; BUILT_INS],
    /// In the order claimed.
    order: Vec<Name>,
    /// Those of them after the first few.
    many: FxHashSet<Name>,
    /// The last suffix tried for each stem, so that many temporaries take linear time.
    suffixes: FxHashMap<String, u32>,
}

/// So many are quicker to search than to hash.
const FEW: usize = 16;
const BUILT_INS: usize = Intrinsic::ALL.len();

impl<'a> Namer<'a> {
    fn new(dialect: &'static Dialect, outer: Option<&'a Names>, keeps_built_ins: bool) -> Self {
        let (many, suffixes) = Default::default();
        Self {
            dialect,
            outer,
            visible: [keeps_built_ins; BUILT_INS],
            order: Vec::with_capacity(FEW),
            many,
            suffixes,
        }
    }

    /// Takes an identifier that is as near to `wanted` as can be.
    pub fn claim(&mut self, wanted: &Name) -> Name {
        let mut name = self.dialect.legalize(wanted);
        if !self.is_free(&name) {
            // Legalized again with its joint, because `gl` is fine where `gl_1` is not.
            let stem =
                self.dialect.legalize(&[name.trim_end_matches('_'), "_"].concat()).into_owned();
            let mut suffix = self.suffixes.get(&stem).copied().unwrap_or(0);
            while !self.is_free(&name) {
                suffix += 1;
                name = format!("{}_{suffix}", stem.trim_end_matches('_')).into();
            }
            self.suffixes.insert(stem, suffix);
        }
        let name = if std::ptr::eq(&*name, &**wanted) { wanted.clone() } else { name.into() };
        if self.order.len() >= FEW {
            self.many.insert(name.clone());
        }
        self.order.push(name.clone());
        match self.outer {
            Some(outer) => outer.shown(name),
            None => name,
        }
    }

    fn has(&self, name: &str) -> bool {
        let is_it = |taken: &Name| {
            taken.len() == name.len()
                && taken.as_bytes()[0] == name.as_bytes()[0]
                && **taken == *name
        };
        self.order.iter().take(FEW).any(is_it) || self.many.contains(name)
    }

    pub(super) fn is_free(&self, name: &str) -> bool {
        let is_reserved = |hidden: Option<Intrinsic>| {
            hidden.is_none_or(|intrinsic| self.visible[intrinsic as usize])
        };
        !(self.has(name)
            || self.outer.is_some_and(|outer| outer.scope.has(name))
            || self.dialect.meaning(name).is_some_and(is_reserved))
    }

    pub(super) fn keep_visible(&mut self, intrinsic: Intrinsic) {
        self.visible[intrinsic as usize] = true;
    }

    pub(super) fn mark(&self) -> usize {
        self.order.len()
    }

    /// Frees the identifiers claimed since a [`mark`](Self::mark).
    pub(super) fn release(&mut self, mark: usize) {
        self.order.iter().skip(mark.max(FEW)).for_each(|name| _ = self.many.remove(name));
        self.order.truncate(mark);
    }

    /// Starts again, for another function or struct.
    pub(super) fn reset(&mut self) {
        self.release(0);
        self.visible = [false; BUILT_INS];
        self.suffixes.clear();
    }
}

/// Fixes the identifiers that a WebGPU host sees. They are claimed first, here and by [`Names`].
pub(crate) fn assign_identifiers(program: &mut Program, reach: &Reach) {
    let mut namer = Namer::new(&WGSL, None, true);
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
    functions: Vec<Option<Name>>,
    overrides: Vec<Option<Name>>,
    globals: Vec<Option<Name>>,
    constants: Vec<Option<Name>>,
    structs: Vec<Option<Name>>,
    members: Vec<Vec<Name>>,
    pub(super) shortener: Option<RefCell<Shortener>>,
}

impl Names {
    /// Names all that is reached.
    pub fn new(program: &Program, reach: &Reach, dialect: &'static Dialect) -> Self {
        let table = |count| vec![None; count];
        let mut names = Self {
            scope: Namer::new(dialect, None, true),
            functions: table(program.functions.len()),
            overrides: table(program.overrides.len()),
            globals: table(program.globals.len()),
            constants: table(program.constants.len()),
            structs: table(program.types.structs.len()),
            members: vec![Vec::new(); program.types.structs.len()],
            shortener: None,
        };
        let (scope, mut inner) = (&mut names.scope, Namer::new(dialect, None, false));
        for entry in &program.entries {
            names.functions[entry.function.index()] = Some(scope.claim(&entry.identifier));
        }
        for &handle in &reach.overrides {
            names.overrides[handle.index()] =
                Some(scope.claim(&program.overrides[handle].identifier));
        }
        for &handle in &reach.globals {
            names.globals[handle.index()] = Some(scope.claim(&program.globals[handle].identifier));
        }
        for &ty in &reach.types {
            if let Type::Struct(handle) = ty {
                let Struct { name, members, .. } = &program.types.structs[handle];
                inner.reset();
                // To NVIDIA's GLSL compiler, a member hides a type of its name from later members.
                for member in members.iter().filter(|_| !dialect.liberal) {
                    let held = if let Type::Array(_) = member.ty {
                        program.types.part(member.ty, 0)
                    } else {
                        member.ty
                    };
                    let Type::Struct(held) = held else { continue };
                    names.structs[held.index()].iter().for_each(|name| _ = inner.claim(name));
                }
                names.structs[handle.index()] = Some(scope.claim(name));
                names.members[handle.index()] =
                    members.iter().map(|m| inner.claim(&m.name)).collect();
            }
        }
        for &handle in &reach.constants {
            names.constants[handle.index()] = Some(scope.claim(&program.constants[handle].name));
        }
        for &handle in &reach.functions {
            if names.functions[handle.index()].is_none() {
                names.functions[handle.index()] =
                    Some(scope.claim(&program.functions[handle].name));
            }
        }
        names
    }

    /// Shortens all but the names that a host sees: those of `entries`, of overrides and resources, and
    /// those that a writer has claimed in the module scope. The structs in `shared` keep theirs too.
    pub fn shorten(
        &mut self,
        program: &Program,
        reach: &Reach,
        entries: &[Entry],
        shared: &[Type],
    ) {
        let raws = reach
            .insts(program)
            .filter_map(|(.., inst)| if let Op::Raw(raw) = &inst.op { Some(raw) } else { None });
        let mut shortener = Shortener::default();
        shortener.kept.extend(
            raws.flat_map(|raw| &raw.spellings).flat_map(|(_, text)| pieces(text)).map(Name::from),
        );

        for ty in shared {
            let Type::Struct(handle) = ty else { continue };
            let (name, members) = (&self.structs[handle.index()], &self.members[handle.index()]);
            shortener.kept.extend(name.iter().chain(members).cloned());
        }

        let is_entry = |at| entries.iter().any(|entry| entry.function.index() == at);
        let functions = self
            .functions
            .iter_mut()
            .enumerate()
            .filter(|(at, _)| !is_entry(*at))
            .map(|(_, name)| name);
        let globals = self
            .globals
            .iter_mut()
            .zip(program.globals.items())
            .filter(|(_, global)| global.slot.is_none())
            .map(|(name, _)| name);
        let items =
            functions.chain(globals).chain(&mut self.constants).chain(&mut self.structs).flatten();
        for name in items.chain(self.members.iter_mut().flatten()) {
            *name = shortener.shorten(name.clone(), |short| self.scope.is_free(short));
        }
        self.shortener = Some(shortener.into());
    }

    /// A local name as the text has it.
    fn shown(&self, name: Name) -> Name {
        match &self.shortener {
            Some(shortener) => {
                shortener.borrow_mut().shorten(name, |short| self.scope.is_free(short))
            }
            None => name,
        }
    }

    /// What each short name so far stands for.
    pub fn map(&self) -> NameMap {
        self.shortener.as_ref().map(|shortener| shortener.borrow().map()).unwrap_or_default()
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
        Namer::new(self.scope.dialect, Some(self), false)
    }
}

macro_rules! index_by {
    ($($item:ident $table:ident,)*) => {$(
        impl std::ops::Index<Handle<$item>> for Names {
            type Output = str;

            fn index(&self, handle: Handle<$item>) -> &str {
                self.$table[handle.index()].as_deref().unwrap_or_default()
            }
        }
    )*};
}
index_by! { Function functions, Override overrides, Global globals, Constant constants, Struct structs, }
