//! The kinds of node.

macro_rules! kinds {
    ($($name:ident)*) => {
        /// What a [`Node`](crate::Node) is. That decides what its text, number and children mean.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs)]
        pub enum NodeKind {
            $($name,)*
        }

        impl NodeKind {
            pub(crate) const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

kinds! {
    // Functions and statements.
    Fn Inline Closure Block Let Declare Semi
    // Control flow.
    If Match Arm Matches Test Loop While For Break Continue Return Try Unreachable
    // Literals and constants.
    Bool Int U32 Usize Float F32 F64 UsizeBits Zero Constant
    // Places and references.
    Local Field Index Deref Ref RefMut Assign Update
    // Operators and calls.
    Unary Binary And Or Cast Call Method Intrinsic Raw
    // Functions as values.
    Item Glam Library Swap Replace FromFn Unknown
    // Compound values. Most are patterns too.
    Tuple Array Repeat Range Some None Construct SelfValue Named Rest
    // Patterns.
    Wild Variant Bind BindMut BindRef BindRefMut Param
    // A part that the author left out.
    Absent
    // A part of a twin that has no syntax. The macros leave it out.
    Unwritten
}

impl NodeKind {
    /// Whether it is a pattern that names a variable.
    pub fn binds(self) -> bool {
        matches!(self, Self::Bind | Self::BindMut) || self.binds_by_reference()
    }

    /// Whether it is such a pattern with `ref`.
    pub fn binds_by_reference(self) -> bool {
        matches!(self, Self::BindRef | Self::BindRefMut)
    }
}
