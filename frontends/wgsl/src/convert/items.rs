//! Constants, overrides and module-scope variables.

use super::*;
use naga::{AddressSpace, Expression};

impl Converter<'_> {
    /// Builds an expression of module scope, in the function that is in progress.
    pub(super) fn global_expression(&mut self, handle: naga::Handle<Expression>) -> Id {
        let (all, mut pending, mut ids) =
            (&self.module.global_expressions, vec![handle], std::collections::BTreeMap::new());
        while let Some(next) = pending.pop() {
            if ids.insert(next, Id::INVALID).is_none() {
                walk::operands(&all[next], &mut |operand| pending.push(operand));
            }
        }
        // naga has each after its operands.
        for next in Vec::from_iter(ids.keys().copied()) {
            let mut args = Args::new();
            walk::operands(&all[next], &mut |operand| args.push(ids[&operand]));
            ids.insert(next, self.operation(&all[next], args));
        }
        ids[&handle]
    }

    /// The scalars of an expression, unless it depends on an override.
    fn words(&mut self, handle: naga::Handle<Expression>) -> Option<Words> {
        Some(match self.module.global_expressions[handle] {
            Expression::Literal(literal) => {
                self.literal(literal).map(|(_, word)| word).into_iter().collect()
            }
            Expression::Constant(constant) => self.words(self.module.constants[constant].init)?,
            Expression::ZeroValue(ty) => {
                let ty = self.ty(ty);
                Words::from_elem(0, self.b.program().types.facts(ty).words as usize)
            }
            Expression::Splat { size, value } => self.words(value)?.repeat(size as usize).into(),
            Expression::Compose { ref components, .. } => components
                .iter()
                .map(|&part| self.words(part))
                .collect::<Option<Vec<_>>>()?
                .concat()
                .into(),
            _ => return None,
        })
    }

    /// As [`words`](Self::words), for a value of a type. Of one too large to be a value it gives
    /// none, and the builder then says why.
    fn value(&mut self, handle: naga::Handle<Expression>, ty: Type) -> Option<Words> {
        let words = self.b.program().types.facts(ty).words;
        if (1..=typeshade_core::limits::VALUE_WORDS).contains(&words) {
            self.words(handle)
        } else {
            Some(Words::new())
        }
    }

    pub(super) fn literal(&mut self, literal: naga::Literal) -> Option<(Scalar, u32)> {
        let word = match literal {
            naga::Literal::F32(value) => value.to_bits(),
            naga::Literal::F16(value) => value.to_f32().to_bits(),
            naga::Literal::I32(value) => value as u32,
            naga::Literal::U32(value) => value,
            naga::Literal::Bool(value) => value.into(),
            _ => 0,
        };
        Some((self.scalar(literal.scalar())?, word))
    }

    pub(super) fn constant(&mut self, handle: naga::Handle<naga::Constant>) -> Id {
        let naga::Constant { ref name, ty, init } = self.module.constants[handle];
        let ty = self.ty(ty);
        // A named constant is written out in full, which a long array of zeros need not be.
        if matches!(self.module.global_expressions[init], Expression::ZeroValue(_))
            && ty.scalar().is_none()
        {
            return self.b.zero(ty);
        }
        let constant = self.constants.get(&handle).copied().unwrap_or_else(|| {
            let words = self.value(init, ty).unwrap_or_default();
            self.b.add_constant(name.as_deref().unwrap_or_default(), ty, words)
        });
        self.constants.insert(handle, constant);
        self.b.constant(constant)
    }

    pub(super) fn declare_override(&mut self, handle: naga::Handle<naga::Override>) {
        let naga::Override { ref name, id, ty, init } = self.module.overrides[handle];
        self.at(self.module.overrides.get_span(handle));
        // One with no name is the length of an array.
        let (name, ty) = (name.clone().unwrap_or_else(|| self.free_name("length")), self.ty(ty));
        // An earlier import from this file into the same builder may have declared it.
        let known = self
            .b
            .program()
            .overrides
            .iter()
            .find(|(_, known)| known.span == self.b.span())
            .map(|known| known.0);
        let declared = known.unwrap_or_else(|| self.add_override(&name, id, ty, init));
        self.overrides.insert(handle, declared);
    }

    fn add_override(
        &mut self,
        name: &str,
        id: Option<u16>,
        ty: Type,
        init: Option<naga::Handle<Expression>>,
    ) -> Handle<Override> {
        let Some(scalar) = ty.scalar() else { return Handle::INVALID };
        // The builder lends itself back, so for that long this converter does without it.
        let mut b = std::mem::take(self.b);
        let default = init.map(|init| {
            let this = &mut *self;
            move |b: &mut Builder| {
                std::mem::swap(b, this.b);
                let value = this.global_expression(init);
                std::mem::swap(b, this.b);
                value
            }
        });
        let handle = b.add_override(name, id, scalar, default);
        *self.b = b;
        handle
    }

    /// A name for an override that the file has only as an expression.
    fn free_name(&self, stem: &str) -> String {
        let theirs = || self.module.overrides.iter().filter_map(|(_, known)| known.name.as_deref());
        let ours = || self.b.program().overrides.items().iter().map(|known| &*known.name);
        let mut names =
            (self.b.program().overrides.len()..).map(|number| format!("{stem}_{number}"));
        names.find(|name| theirs().chain(ours()).all(|known| known != name)).unwrap_or_default()
    }

    pub(super) fn workgroup_size(&mut self, entry: &naga::EntryPoint) -> [Extent; 3] {
        std::array::from_fn(|axis| {
            let Some(size) = entry.workgroup_size_overrides.and_then(|sizes| sizes[axis]) else {
                return Extent::Fixed(if entry.stage == naga::ShaderStage::Compute {
                    entry.workgroup_size[axis]
                } else {
                    1
                });
            };
            if let Expression::Override(handle) = self.module.global_expressions[size] {
                return Extent::Override(self.overrides[&handle]);
            }
            // Only building it shows whether it is signed.
            self.b.begin_function("size");
            let value = self.global_expression(size);
            let ty = self.b.ty(value);
            self.b.end_function();
            Extent::Override(self.add_override(
                &self.free_name("workgroup_size"),
                None,
                ty,
                Some(size),
            ))
        })
    }

    /// The first value of a private variable, if overrides decide it. Each entry then stores that.
    pub(super) fn late_initializer(
        &mut self,
        handle: naga::Handle<naga::GlobalVariable>,
    ) -> Option<naga::Handle<Expression>> {
        let global = &self.module.global_variables[handle];
        let (init, ty) = (global.init?, self.ty(global.ty));
        self.value(init, ty).is_none().then_some(init)
    }

    /// Two stages of a draw may have two names for one resource. Elsewhere each name is its own.
    pub(super) fn declare_global(
        &mut self,
        handle: naga::Handle<naga::GlobalVariable>,
        is_drawn: bool,
    ) {
        let global = &self.module.global_variables[handle];
        self.at(self.module.global_variables.get_span(handle));
        let (name, mut ty) = (global.name.as_deref().unwrap_or_default(), self.ty(global.ty));
        let space = match global.space {
            AddressSpace::Private => Ok(Space::Private),
            AddressSpace::WorkGroup => Ok(Space::Workgroup),
            AddressSpace::Uniform => Ok(Space::Uniform),
            AddressSpace::Immediate => Ok(Space::Immediate),
            AddressSpace::Handle => Ok(Space::Handle),
            AddressSpace::Storage { .. } if !global.memory_decorations.is_empty() => {
                Err("`@coherent` or `@volatile`".into())
            }
            AddressSpace::Storage { access } if access == naga::StorageAccess::LOAD => {
                Ok(Space::Storage)
            }
            AddressSpace::Storage { .. } => Ok(Space::StorageMut),
            other => Err(format!("`{other:?}` address space")),
        };
        let space = space.unwrap_or_else(|lacking: String| {
            (_, ty) = (self.refuse(lacking), Type::Invalid);
            Space::Private
        });
        let slot = global.binding.map(|bound| Slot { group: bound.group, binding: bound.binding });
        let init = global
            .init
            .and_then(|init| self.value(init, ty))
            .filter(|words| words.iter().any(|&word| word != 0));
        let known = self
            .b
            .program()
            .globals
            .iter()
            .find(|(_, known)| known.span == self.b.span())
            .map(|known| known.0);
        let declared = known.unwrap_or_else(|| match slot.filter(|_| is_drawn) {
            Some(slot) => self.b.add_resource(name, ty, space, slot),
            None => self.b.add_global(name, ty, space, slot, init),
        });
        self.globals.insert(handle, declared);
    }
}
