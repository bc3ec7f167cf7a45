//! `==`: by the holes that `#[shader]` has made of each `PartialEq`, and in a constant pattern.

use super::*;
use std::ops::Range;

/// The longest array that is compared with no loop.
const UNROLLED: u32 = 8;

/// Whether comparing runs any of the author's code.
fn calls_a_function(hole: &Hole) -> bool {
    match hole.target {
        Target::EqualParts(parts) => parts.iter().any(calls_a_function),
        target => matches!(target, Target::Function(_)),
    }
}

impl Lowerer<'_> {
    pub(super) fn equal(&mut self, hole: &Hole, left: Val, right: Val) -> Flow<Id> {
        if let Target::Function(_) = hole.target {
            let outcome = self.call_hole(hole, vec![left, right], false)?;
            return self.read(outcome);
        }
        let [left, right] = self.compared(hole, [left, right])?;
        match hole.target {
            Target::EqualParts(parts) => self.equal_parts(parts, left, right),
            _ => self.compare_whole(BinaryOp::Equal, left, right),
        }
    }

    pub(super) fn not_equal(&mut self, hole: &Hole, left: Val, right: Val) -> Flow<Id> {
        if let Target::Function(_) | Target::EqualParts(_) = hole.target {
            let equal = self.equal(hole, left, right)?;
            return Ok(self.b.unary(UnaryOp::Not, equal));
        }
        let [left, right] = self.compared(hole, [left, right])?;
        self.compare_whole(BinaryOp::NotEqual, left, right)
    }

    /// The operands of a comparison that is not the author's.
    pub(super) fn compared(&mut self, hole: &Hole, [left, right]: [Val; 2]) -> Flow<[Id; 2]> {
        if matches!(hole.target, Target::EqualVariants(is_identity) if !is_identity()) {
            return self.diverges(
                "this enum's `==` is not the derived one, and has no shader version",
                "add `#[shader]` to its `impl PartialEq`",
            );
        }
        let name = hole.operand.map(|name| name());
        let left = self.coerced(left, name, Access::Read)?;
        let right = self.coerced(right, name, Access::Read)?;
        Ok([self.read(left)?, self.read(right)?])
    }

    fn equal_parts(&mut self, holes: &[Hole], left: Id, right: Id) -> Flow<Id> {
        let ty = self.b.ty(left);
        match ty {
            Type::Array(_) => return self.equal_elements(&holes[0], left, right),
            // An enum with no fields.
            Type::U32 => return Ok(self.b.binary(BinaryOp::Equal, left, right)),
            _ => {}
        }
        let variants = self.variants(ty);
        let is_enum = variants.iter().any(|(tag, _)| tag.is_some());
        let mut equal = self.boolean(true);
        if is_enum {
            let [left, right] = [left, right].map(|side| self.b.part(side, 0));
            equal = self.b.binary(BinaryOp::Equal, left, right);
        }
        let members =
            variants.into_iter().flat_map(|(tag, members)| members.map(move |at| (tag, at)));
        for ((tag, at), hole) in members.zip(holes) {
            let applies = self.is_variant(left, tag);
            let fields = [left, right].map(|side| self.b.part(side, at));
            equal = self.and_equal(equal, applies, hole, fields)?;
        }
        Ok(equal)
    }

    /// `so_far && (!applies || left == right)`. The author's code runs only where Rust runs it.
    fn and_equal(
        &mut self,
        so_far: Id,
        applies: Id,
        hole: &Hole,
        [left, right]: [Id; 2],
    ) -> Flow<Id> {
        let runs = self.logical(true, so_far, applies);
        if !calls_a_function(hole) || self.truth(runs) == Some(true) {
            let equal = self.equal(hole, Val::Data(left), Val::Data(right))?;
            let is_other = self.b.unary(UnaryOp::Not, applies);
            let passes = self.logical(false, is_other, equal);
            return Ok(self.logical(true, so_far, passes));
        }
        let outcome = self.b.var("equal", so_far);
        self.b.begin_if(runs);
        let equal = self.equal(hole, Val::Data(left), Val::Data(right));
        equal.iter().for_each(|&equal| self.b.store(outcome, equal));
        self.b.end();
        equal.map(|_| self.b.load(outcome))
    }

    fn equal_elements(&mut self, hole: &Hole, left: Id, right: Id) -> Flow<Id> {
        let count = self.part_count(&Val::Data(left)).unwrap_or(0);
        let yes = self.boolean(true);
        if count <= UNROLLED {
            return (0..count).try_fold(yes, |so_far, at| {
                let elements = [left, right].map(|side| self.b.part(side, at));
                self.and_equal(so_far, yes, hole, elements)
            });
        }
        let outcome = self.b.var("equal", yes);
        let end = self.b.number(Type::U32, count);
        self.count(end, "i", "", &mut |this, index| {
            let so_far = this.b.load(outcome);
            let elements = [left, right].map(|side| this.b.index(side, index));
            let equal = this.and_equal(so_far, yes, hole, elements)?;
            this.b.store(outcome, equal);
            Ok(())
        });
        Ok(self.b.load(outcome))
    }

    /// The tag and the members of each variant of an IR struct. A Rust struct has one, with no tag.
    pub(super) fn variants(&self, ty: Type) -> Vec<(Option<u32>, Range<u32>)> {
        let types = &self.b.program().types;
        let Type::Struct(handle) = ty else { return Vec::new() };
        let Struct { members, declaration, .. } = &types.structs[handle];
        match declaration {
            Some(declaration) if declaration.is_enum() => (0..declaration.variants.len())
                .map(|at| {
                    let fields = declaration.first_member(at)..declaration.first_member(at + 1);
                    (Some(at as u32), fields)
                })
                .collect(),
            None if &*members[0].name == "is_some" => vec![(Some(1), 1..2)],
            _ => vec![(None, 0..members.len() as u32)],
        }
    }

    /// Whether a value is the variant with a tag from [`variants`](Self::variants).
    pub(super) fn is_variant(&mut self, value: Id, tag: Option<u32>) -> Id {
        let Some(tag) = tag else { return self.boolean(true) };
        let own = self.b.part(value, 0);
        if self.b.ty(own) == Type::BOOL {
            own
        } else {
            self.b.binary_with(BinaryOp::Equal, own, tag)
        }
    }

    /// Whether a value fits a constant pattern. rustc allows only a derived `==` there.
    pub(super) fn equals_constant(&mut self, value: Id, constant: Id) -> Flow<Id> {
        let ty = self.b.ty(value);
        let first_word =
            self.inst(constant).and_then(|inst| inst.known.as_ref()).map(|words| words[0]);
        let count = match (ty, first_word) {
            (Type::BOOL, Some(0)) => return Ok(self.b.unary(UnaryOp::Not, value)),
            (Type::BOOL, Some(_)) => return Ok(value),
            (Type::Struct(_) | Type::Array(_), _) if self.wide(ty).is_none() => {
                self.part_count(&Val::Data(value)).unwrap_or(0)
            }
            _ => return self.compare_whole(BinaryOp::Equal, value, constant),
        };
        // The fields of the other variants are zero, unless the value came from a buffer.
        let others = self.variants(ty).into_iter();
        let others = others.filter(|(tag, _)| tag.zip(first_word).is_some_and(|(a, b)| a != b));
        let others = Vec::from_iter(others.map(|(_, members)| members));
        let yes = self.boolean(true);
        (0..count).filter(|at| !others.iter().any(|members| members.contains(at))).try_fold(
            yes,
            |so_far, at| {
                let [part, expected] = [value, constant].map(|whole| self.b.part(whole, at));
                // `Shape::Dot` reads better as its number than as a member of a constant.
                let expected = match self.inst(expected).and_then(|inst| inst.known.clone()) {
                    Some(words) => self.b.literal(self.b.ty(expected), words),
                    None => expected,
                };
                let fits = self.equals_constant(part, expected)?;
                Ok(self.logical(true, so_far, fits))
            },
        )
    }
}
