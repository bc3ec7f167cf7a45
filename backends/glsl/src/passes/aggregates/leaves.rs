//! The leaves of a type: its scalars, vectors and matrices, where all that one array holds at one
//! path count as one. `[Hit; 4]` has the leaves `t` and `normal`, each with four elements.

use typeshade_core::ir::*;

/// The most scalars of an array that is copied or zeroed with no loop.
pub(super) const UNROLLED_WORDS: u32 = 16;

pub(super) fn is_aggregate(ty: Type) -> bool {
    matches!(ty, Type::Array(_) | Type::Struct(_))
}

pub(super) struct Leaf {
    pub name: String,
    pub ty: Type,
    /// How many elements it has, if it is under any array.
    pub length: Option<u32>,
}

impl Leaf {
    /// The type of a variable that holds it.
    pub fn held(&self, types: &mut Types) -> Type {
        let Some(length) = self.length else { return self.ty };
        types.array(self.ty, Some(Extent::Fixed(length))).expect("it is part of a larger type")
    }
}

/// The leaves of something called `name`, in order.
pub(super) fn of(types: &Types, ty: Type, name: &str) -> Vec<Leaf> {
    let mut leaves = Vec::new();
    collect(types, Leaf { name: name.into(), ty, length: None }, &mut leaves);
    leaves
}

fn collect(types: &Types, whole: Leaf, leaves: &mut Vec<Leaf>) {
    match whole.ty {
        Type::Array(array) => {
            let array = &types.arrays[array];
            let length = whole.length.unwrap_or(1) * array.fixed_length().unwrap_or(1);
            collect(types, Leaf { ty: array.element, length: Some(length), ..whole }, leaves);
        }
        Type::Struct(_) => {
            for (at, ty) in (0..).zip(types.parts(whole.ty)) {
                let name = member_name(types, whole.ty, &whole.name, at);
                collect(types, Leaf { name, ty, length: whole.length }, leaves);
            }
        }
        _ => leaves.push(whole),
    }
}

/// `hit_normal`, for a member of `hit`. The only member of a struct has the name of the whole.
pub(super) fn member_name(types: &Types, ty: Type, whole: &str, member: u32) -> String {
    match ty {
        Type::Struct(handle) if types.structs[handle].members.len() > 1 => {
            joined(whole, &types.structs[handle].members[member as usize].name)
        }
        _ => whole.into(),
    }
}

/// Two names as one. Each is cut short, since a name is repeated for every leaf.
pub(super) fn joined(first: &str, second: &str) -> String {
    const LONGEST: usize = 100;
    let second = second.strip_prefix("r#").unwrap_or(second).trim_start_matches('_');
    let [first, second] = [first, second].map(|name| match name.len() {
        ..LONGEST => name,
        _ => &name[..name.char_indices().nth(LONGEST).map_or(name.len(), |end| end.0)],
    });
    let mut joined = String::with_capacity(first.len() + 1 + second.len());
    joined.extend([first, "_", second]);
    joined
}

/// For each struct, how many leaves come before each member, and then how many it has.
#[derive(Default)]
pub(super) struct Counts(Vec<Vec<u32>>);

impl Counts {
    pub fn of(types: &Types) -> Self {
        let mut counts = Self::default();
        // A struct comes after those that it holds.
        for Struct { members, .. } in types.structs.items() {
            let mut starts = vec![0_u32];
            for member in members {
                let before = starts[starts.len() - 1];
                starts.push(before.saturating_add(counts.leaves(types, member.ty)));
            }
            counts.0.push(starts);
        }
        counts
    }

    pub fn leaves(&self, types: &Types, ty: Type) -> u32 {
        match ty {
            Type::Array(array) => self.leaves(types, types.arrays[array].element),
            Type::Struct(handle) => self.0[handle.index()].last().copied().unwrap_or(0),
            _ => 1,
        }
    }

    pub fn before(&self, of: Handle<Struct>, member: u32) -> usize {
        self.0[of.index()][member as usize] as usize
    }

    /// At least as many statements as a copy of a value takes.
    pub fn statements(&self, types: &Types, ty: Type) -> u64 {
        let unrolled = self.leaves(types, ty).saturating_mul(UNROLLED_WORDS);
        unrolled.min(types.facts(ty).words).into()
    }
}
