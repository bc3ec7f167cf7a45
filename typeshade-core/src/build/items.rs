//! Module-scope items: types, constants, overrides, variables and declared capabilities.

use super::*;
use crate::{Enable, data::Describe, limits};

impl Builder {
    /// The type that a Rust type stands for.
    pub fn type_of<T: Describe + ?Sized>(&mut self) -> Type {
        self.type_with(T::describe)
    }

    /// The type that `describe` makes.
    pub fn type_with(
        &mut self,
        describe: impl FnOnce(&mut Types) -> Result<Type, Diagnostic>,
    ) -> Type {
        self.attempt(|b| Ok(describe(&mut b.program.types)?)).unwrap_or(Type::Invalid)
    }

    /// An array type. With no length, it is as long as its buffer.
    pub fn array(&mut self, element: Type, length: Option<Extent>) -> Type {
        self.attempt(|b| {
            length.map(|length| b.extent(length)).transpose()?;
            valid(element)?;
            Ok(b.program.types.array(element, length)?)
        })
        .unwrap_or(Type::Invalid)
    }

    /// A struct type.
    pub fn structure(&mut self, name: &str, members: Vec<Member>) -> Type {
        self.attempt(|b| {
            members.iter().try_for_each(|member| valid(member.ty))?;
            Ok(b.program.types.structure(name, members)?)
        })
        .unwrap_or(Type::Invalid)
    }

    /// Declares a capability that the module's shape may not show.
    pub fn enable(&mut self, capability: Enable) {
        self.program.enables.push((capability, self.span));
    }

    /// Sets how many views one draw renders, which enables `multiview`.
    pub fn views(&mut self, count: u32) {
        if count == 0 {
            self.report(problem!(BadInterface, "a draw needs at least one view"));
        }
        self.program.views = Some(count);
        self.enable(Enable::Multiview);
    }

    /// Declares a named constant. The same declaration twice is one constant.
    pub fn add_constant(&mut self, name: &str, ty: Type, words: Words) -> Handle<Constant> {
        let key = (Name::from(name), ty, words);
        if let Some(&known) = self.constants.get(&key) {
            return known;
        }
        let (name, _, words) = key.clone();
        self.checked(|b| {
            b.constant_value(&format!("constant `{name}`"), ty, &words)?;
            b.listable(ty)?;
            Ok(*b.constants.entry(key).or_insert(b.program.constants.add(Constant {
                name,
                ty,
                words,
            })))
        })
    }

    /// Declares an override. `default` builds its default from constants and earlier overrides.
    pub fn add_override(
        &mut self,
        name: &str,
        id: Option<u16>,
        scalar: Scalar,
        default: Option<impl FnOnce(&mut Self) -> Id>,
    ) -> Handle<Override> {
        let span = self.span;
        self.checked(|b| {
            limits::check("overrides", b.program.overrides.len() + 1, limits::OVERRIDES)?;
            let default = match default {
                Some(build) => Some(b.initializer(name, Type::Scalar(scalar), build)?),
                None => None,
            };
            let clashes =
                |other: &Override| *other.name == *name || (id.is_some() && other.id == id);
            let taken = b.program.overrides.items().iter().any(clashes);
            ensure!(!taken, BadOverride, "the name or id of override `{name}` is already taken");
            let (name, identifier) = (name.into(), name.into());
            Ok(b.program.overrides.add(Override { name, identifier, id, scalar, default, span }))
        })
    }

    /// Declares a buffer, texture or sampler. The same declaration twice is one resource.
    pub fn add_resource(
        &mut self,
        name: &str,
        ty: Type,
        space: Space,
        slot: Slot,
    ) -> Handle<Global> {
        let same = |global: &Global| {
            (&*global.name, global.slot, global.ty, global.space) == (name, Some(slot), ty, space)
        };
        match self.program.globals.items().iter().position(same) {
            Some(known) => Handle::new(known),
            None => self.add_global(name, ty, space, Some(slot), None),
        }
    }

    /// Declares a variable that a workgroup shares. It starts as zero.
    pub fn add_workgroup(&mut self, name: &str, ty: Type) -> Handle<Global> {
        self.add_global(name, ty, Space::Workgroup, None, None)
    }

    /// Declares a variable that each invocation has for itself. It starts as `init`, or zero.
    pub fn add_private(&mut self, name: &str, ty: Type, init: Option<Words>) -> Handle<Global> {
        self.add_global(name, ty, Space::Private, None, init)
    }

    /// Declares a module-scope variable of its own, whatever others are at its slot.
    pub fn add_global(
        &mut self,
        name: &str,
        ty: Type,
        space: Space,
        slot: Option<Slot>,
        init: Option<Words>,
    ) -> Handle<Global> {
        self.checked(|b| {
            valid(ty)?;
            let facts = b.program.types.facts(ty);
            let fits = match space {
                Space::Handle => is_real_handle(ty),
                _ if facts.align == 0 => false,
                Space::Uniform | Space::Private => facts.constructible(),
                Space::Immediate => facts.constructible() && !facts.has_bool,
                Space::Storage => !facts.override_sized && !facts.has_atomic,
                Space::StorageMut => !facts.override_sized,
                Space::Workgroup => !facts.runtime_sized,
            };
            let bound = space.is_buffer() || space == Space::Handle;
            ensure!(
                fits && bound == slot.is_some(),
                InvalidType,
                "`{name}` cannot be a {space} variable of type `{}`",
                b.type_name(ty)
            );
            if !space.is_storage() {
                limits::check("scalars in one variable", facts.words, limits::VALUE_WORDS)?;
            }
            if let Some(Slot { group, binding }) = slot {
                limits::check("as a group or binding number", group.max(binding), limits::SLOT)?;
                let earlier =
                    b.program.globals.items().iter().filter(|global| global.slot.is_some());
                limits::check("resources", earlier.count() + 1, limits::RESOURCES)?;
            }
            if let Some(words) = &init {
                b.constant_value(&format!("the first value of `{name}`"), ty, words)?;
                b.listable(ty)?;
            }
            let (name, identifier) = (name.into(), name.into());
            let global = Global { name, identifier, ty, space, slot, init, span: b.span };
            Ok(b.program.globals.add(global))
        })
    }

    /// Checks that `words` are a finite value of type `ty`.
    pub(super) fn constant_value(&self, what: &str, ty: Type, words: &[u32]) -> Checked<()> {
        if let (Type::Scalar(scalar), &[word]) = (ty, words)
            && scalar.number(word).is_finite()
            && scalar.word(scalar.number(word)) == word
        {
            return Ok(());
        }
        let count = self.constructible(ty)?.words as usize;
        ensure!(words.len() == count, TypeMismatch, "{what} needs {count} scalars");
        let (mut words, mut result) = (words.iter(), Ok(()));
        self.program.types.each_scalar(ty, 0, &mut |scalar, _| {
            let word = words.next().copied().unwrap_or_default();
            let number = scalar.number(word);
            if !(number.is_finite() || self.finishing.allows_non_finite) {
                result = Err(non_finite(what, number).into());
            } else if scalar.word(number) != word && !number.is_nan() {
                result = Err(problem!(TypeMismatch, "{what} is not a `{scalar}`").into());
            }
        });
        result
    }

    /// Checks that a constant of type `ty` can be written out in full.
    pub(super) fn listable(&self, ty: Type) -> Checked<()> {
        if ty.scalar().is_some() {
            return Ok(());
        }
        let (types, mut found) = (&self.program.types, Vec::new());
        types.collect(ty, &mut Default::default(), &mut found);
        listed(found.into_iter().filter_map(|ty| types.part_count(ty)).max().unwrap_or(0))
    }

    pub(super) fn extent(&self, extent: Extent) -> Checked<()> {
        if let Extent::Override(handle) = extent {
            let Override { name, scalar, .. } = item(&self.program.overrides, handle, "override")?;
            ensure!(scalar.is_integer(), TypeMismatch, "`{name}` is a size, so must be an integer");
        }
        Ok(())
    }
}

/// Checks the number of parts in a constructor.
pub(super) fn listed(count: impl TryInto<u32>) -> Checked<()> {
    let within = limits::check("listed elements of one array", count, limits::LISTED_ELEMENTS);
    Ok(within.map_err(|problem| problem.help("put the table in a read-only storage buffer"))?)
}

/// Passes on, in silence, the failure that made a type invalid.
pub(super) fn valid(ty: Type) -> Checked<()> {
    if ty == Type::Invalid { Err(Refusal(None)) } else { Ok(()) }
}

/// Whether a type is a sampler, or a texture that WebGPU has.
pub(super) fn is_real_handle(ty: Type) -> bool {
    matches!(ty, Type::Sampler { .. }) || matches!(ty, Type::Texture(texture) if texture.exists())
}
