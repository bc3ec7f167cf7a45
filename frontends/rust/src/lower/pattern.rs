//! Patterns.
//!
//! Testing one computes only parts and comparisons, which are harmless even where it does not fit.
//! So it binds its names at once, and they get their `let`s only in the code that it guards.

use super::*;

impl Lowerer<'_> {
    /// Binds a pattern that always fits.
    pub(super) fn bind(&mut self, pattern: Node, val: Val) -> Flow<()> {
        self.test(pattern, val)?;
        self.name_bindings(pattern)
    }

    /// Whether a value fits a pattern.
    pub(super) fn test(&mut self, pattern: Node, val: Val) -> Flow<Id> {
        let yes = self.boolean(true);
        let val = match pattern.kind {
            NodeKind::Tuple
            | NodeKind::Some
            | NodeKind::None
            | NodeKind::Range
            | NodeKind::Int
            | NodeKind::Bool
            | NodeKind::Float
            | NodeKind::F32
            | NodeKind::F64 => self.coerced(val, None, Access::Read)?,
            _ => val,
        };
        match pattern.kind {
            NodeKind::Wild | NodeKind::Rest => Ok(yes),
            NodeKind::Bind | NodeKind::BindMut | NodeKind::BindRef | NodeKind::BindRefMut => {
                let bound = if pattern.kind.binds_by_reference() {
                    self.borrow(val.clone(), pattern.kind == NodeKind::BindRefMut)?
                } else {
                    self.settled(val.clone())
                };
                self.frame.locals[pattern.number.unwrap_or(0)] = (pattern.text, bound);
                pattern.children().next().map_or(Ok(yes), |inner| self.test(inner, val))
            }
            NodeKind::Deref => self.test(pattern.parts::<1>()[0], val.dereferenced()),
            NodeKind::Or => self.alternatives(pattern, val),
            NodeKind::Tuple => match self.part_count(&val) {
                Some(count) => self.positional(pattern, val, 0..count, yes),
                None => self.refuse(
                    "match a slice whose length it does not know",
                    "test `len()`, and index it",
                ),
            },
            NodeKind::Some | NodeKind::None => {
                let is_some = self.part(val.clone(), 0).and_then(|tag| self.read(tag))?;
                match pattern.kind {
                    NodeKind::Some => self.positional(pattern, val, 1..2, is_some),
                    _ => Ok(self.b.unary(UnaryOp::Not, is_some)),
                }
            }
            NodeKind::Variant => self.variant_pattern(pattern, val),
            NodeKind::Range => {
                let (value, mut fits) = (self.read(val)?, yes);
                let end =
                    if pattern.text == "closed" { BinaryOp::LessEqual } else { BinaryOp::Less };
                for (bound, op) in pattern
                    .children()
                    .zip([BinaryOp::GreaterEqual, end])
                    .filter(|(bound, _)| bound.present().is_some())
                {
                    let bound = self.pattern_constant(bound, &Val::Data(value))?;
                    let within = self.binary_of(op, value, bound)?;
                    fits = self.logical(true, fits, within);
                }
                Ok(fits)
            }
            _ => {
                let constant = self.pattern_constant(pattern, &val)?;
                let declaration = self.declaration_of(&Val::Data(constant));
                let val =
                    self.coerced(val, declaration.and_then(|own| own.rust_name()), Access::Read)?;
                let value = self.read(val)?;
                self.equals_constant(value, constant)
            }
        }
    }

    fn pattern_constant(&mut self, node: Node, val: &Val) -> Flow<Id> {
        if node.kind == NodeKind::Constant {
            self.constant(node)
        } else {
            self.literal(node, self.lane(self.ty(val)))
        }
    }

    /// Tests the children of a pattern against the parts in `parts`, around any `..` among them.
    fn positional(
        &mut self,
        pattern: Node,
        val: Val,
        parts: std::ops::Range<u32>,
        mut fits: Id,
    ) -> Flow<Id> {
        for (position, child) in positions(pattern, parts, NodeKind::Rest) {
            let part = self.part(val.clone(), position)?;
            let part_fits = self.test(child, part)?;
            fits = self.logical(true, fits, part_fits);
        }
        Ok(fits)
    }

    fn variant_pattern(&mut self, pattern: Node, val: Val) -> Flow<Id> {
        let (declaration, variant, _) = self.variant(pattern)?;
        let val = self.coerced(val, declaration.rust_name(), Access::Read)?;
        let (first, fields) =
            (declaration.first_member(variant), declaration.variants[variant].fields);
        let mut fits = self.boolean(true);
        if declaration.is_enum() {
            let tag = self.part(val.clone(), 0).and_then(|tag| self.read(tag))?;
            fits = self.b.binary_with(BinaryOp::Equal, tag, variant as u32);
        }
        let Some((_, names)) = pattern.text.split_once(':') else {
            return self.positional(pattern, val, first..first + fields.len() as u32, fits);
        };
        for (name, child) in names.split(',').zip(pattern.children()) {
            let position = fields.iter().position(|field| field.name == name).ok_or(Stop)?;
            let part = self.part(val.clone(), first + position as u32)?;
            let part_fits = self.test(child, part)?;
            fits = self.logical(true, fits, part_fits);
        }
        Ok(fits)
    }

    /// `a | b`. Each name takes its value from the first alternative that fits.
    fn alternatives(&mut self, pattern: Node, val: Val) -> Flow<Id> {
        let (mut fits, numbers) = (self.boolean(false), bindings(pattern));
        for (at, case) in pattern.children().enumerate() {
            let before: Vec<Val> =
                numbers.iter().map(|&(number, _)| self.frame.locals[number].1.clone()).collect();
            let case_fits = self.test(case, val.clone())?;
            for (&(number, _), earlier) in numbers.iter().zip(before).filter(|_| at > 0) {
                let (this, earlier) =
                    (self.stored(self.frame.locals[number].1.clone())?, self.stored(earlier)?);
                self.frame.locals[number].1 =
                    Val::Data(self.b.intrinsic(Intrinsic::Select, &[this, earlier, fits]));
            }
            fits = self.logical(false, fits, case_fits);
        }
        Ok(fits)
    }

    /// Gives each name that a pattern bound its `let`, or its `var`.
    pub(super) fn name_bindings(&mut self, pattern: Node) -> Flow<()> {
        for (number, is_mut) in bindings(pattern) {
            let (name, val) = self.frame.locals[number].clone();
            let name = if name == "self" { "it" } else { name };
            // A reference that may be pointed elsewhere is a variable with a copy.
            let is_copy = is_mut
                && matches!(val, Val::Ref(place, false) if self.b.program().types.facts(self.b.ty(place)).constructible());
            if is_mut {
                let is_set = &mut |node: Node| {
                    node.kind == NodeKind::Assign && node.parts::<1>()[0].is_local(number)
                };
                if self.is_slice_variable(number, &val) {
                    self.frame.locals[number].1 = self.slice_variable(name, val)?;
                    continue;
                }
                let val = if is_copy { Val::Data(self.stored(val)?) } else { val };
                let val = self.variables(name, val)?;
                if let Val::Place(variable) = val
                    && !matches!(self.b.ty(variable), Type::Scalar(_))
                    && self.in_function(is_set)
                {
                    self.frame.replaced.push(variable);
                }
                self.frame.locals[number].1 = val;
                continue;
            }
            if !self.is_data(&val) || val.is_empty() {
                continue;
            }
            let value = self.stored(val)?;
            // A built-in that is read as a `usize` is named by its parameter.
            let widened =
                self.inst(value).filter(|inst| inst.op == Op::Convert && inst.ty == Type::U64);
            let is_widened_parameter = widened
                .and_then(|inst| self.inst(inst.args[0]))
                .is_some_and(|inst| matches!(inst.op, Op::Param(_)));
            let has_name = is_widened_parameter
                || self.inst(value).is_some_and(|inst| {
                    (inst.floats() && inst.op != Op::Literal)
                        || matches!(&inst.op, Op::Let(own) if **own == *name)
                });
            let is_named = has_name || self.frame.already_named == Some(value);
            self.frame.locals[number].1 =
                Val::Data(if is_named { value } else { self.b.let_(name, value) });
        }
        self.frame.already_named = None;
        Ok(())
    }
}

/// Each child of a pattern with the position of its part. `rest` is the kind that its `..` has.
pub(super) fn positions(
    pattern: Node,
    parts: std::ops::Range<u32>,
    rest: NodeKind,
) -> impl Iterator<Item = (u32, Node)> {
    let before = pattern.children().take_while(move |child| child.kind != rest);
    let after = pattern.children().skip_while(move |child| child.kind != rest).skip(1);
    let resumes_at = parts.end - after.clone().count() as u32;
    (parts.start..).zip(before).chain((resumes_at..).zip(after))
}

/// The number of each local that a pattern binds, and whether it is `mut`.
fn bindings(pattern: Node) -> Vec<(usize, bool)> {
    let mut found = Vec::new();
    pattern.any(&mut |node| {
        let binding = node
            .number
            .filter(|_| node.kind.binds())
            .map(|number| (number, node.kind == NodeKind::BindMut));
        found.extend(binding.filter(|binding| !found.contains(binding)));
        false
    });
    found
}
