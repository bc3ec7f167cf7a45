//! Structs: those with a Rust type, and those made at run time.

use super::session::{self, Node};
use super::{Dynamic, Expr, IntoExpr, Place};
use crate::build::Builder;
use crate::data::{Describe, GpuType};
use crate::ir::{Id, Member, Type};

/// A member of a struct value or place, checked by rustc: `field!(style.light.color)`.
///
/// Put anything longer than a name in parentheses: `field!((lights.at(i)).color)`.
#[macro_export]
macro_rules! field {
    ($base:tt $(. $name:tt)+) => {{
        #[allow(unused_parens)]
        let base = $base;
        base$(.field(stringify!($name), |value| &value.$name))+
    }};
}

/// A struct value from its members, checked by rustc: `compose!(Light { color, power: 2.0 })`.
#[macro_export]
macro_rules! compose {
    ($($type:ident)::+ { $($name:ident $(: $value:expr)?),* $(,)? }) => {
        match ($($crate::typed::IntoExpr::into_expr($crate::compose!(@value $name $($value)?)),)*) {
            ($($name,)*) => $crate::typed::Expr::from_members(
                &[$((stringify!($name), $name.erase())),*],
                || $($type)::+ { $($name: $name.witness()),* },
            ),
        }
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

#[track_caller]
fn member(base: Node, name: &str) -> Node {
    session::value([base], |b, [base]| b.member(base, name))
}

/// A Rust field's name as the derive records it.
fn unraw(name: &str) -> &str {
    name.trim_start_matches("r#")
}

impl<T> Expr<T> {
    /// A member by name. [`field!`] calls this.
    #[doc(hidden)]
    #[track_caller]
    pub fn field<U>(self, name: &str, _: fn(&T) -> &U) -> Expr<U> {
        Expr::new(member(self.0, unraw(name)))
    }

    /// Gives rustc the type in code that [`compose!`] checks and never runs.
    #[doc(hidden)]
    pub fn witness(self) -> T {
        unreachable!("a GPU value has no value on the CPU")
    }
}

impl<T: GpuType> Expr<T> {
    /// A struct from its members, in any order. [`compose!`] calls this.
    #[doc(hidden)]
    #[track_caller]
    pub fn from_members(members: &[(&str, Expr<Dynamic>)], _: impl FnOnce() -> T) -> Self {
        let values: Vec<Node> = members.iter().map(|(_, value)| value.0).collect();
        Self::new(session::variadic(&values, |b, values| {
            let ty = b.type_of::<T>();
            let Type::Struct(handle) = ty else { return b.construct(ty, values) };
            let given = |declared: &Member| {
                let is_it = |(name, _): &(&str, _)| unraw(name) == &*declared.name;
                members.iter().position(is_it).map(|at| values[at])
            };
            let declared = &b.program().types.structs[handle].members;
            let ordered: Vec<Id> = declared.iter().filter_map(given).collect();
            b.construct(ty, &ordered)
        }))
    }
}

impl<T: ?Sized, const WRITABLE: bool> Place<T, WRITABLE> {
    /// A member by name. [`field!`] calls this.
    #[doc(hidden)]
    #[track_caller]
    pub fn field<U: ?Sized>(self, name: &str, _: fn(&T) -> &U) -> Place<U, WRITABLE> {
        Place::new(member(self.0, unraw(name)))
    }
}

impl Expr<Dynamic> {
    /// A member by name.
    #[track_caller]
    pub fn member(self, name: &str) -> Self {
        Self::new(member(self.node(), name))
    }
}

impl<const WRITABLE: bool> Place<Dynamic, WRITABLE> {
    /// A member by name.
    #[track_caller]
    pub fn member(self, name: &str) -> Self {
        Self::new(member(self.0, name))
    }
}

/// A struct type whose members are decided at run time, such as the properties of a style sheet.
///
/// Fill its buffer with [`Layout::write`](crate::reflect::Layout::write).
#[derive(Clone, Debug)]
pub struct Record {
    name: String,
    members: Vec<(String, MakeType)>,
}

type MakeType = fn(&mut Builder) -> Type;

impl Record {
    /// A struct with no members yet.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), members: Vec::new() }
    }

    /// Adds a member.
    pub fn add<T: Describe + ?Sized>(&mut self, name: &str) -> &mut Self {
        self.members.push((name.into(), Builder::type_of::<T>));
        self
    }

    pub(super) fn ty(&self, b: &mut Builder) -> Type {
        let members = self.members.iter().map(|(name, ty)| Member::new(name, ty(b))).collect();
        b.structure(&self.name, members)
    }
}
