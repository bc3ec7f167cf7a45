//! Instructions: values, places, statements and the markers of control flow.

use super::{Constant, Function, Global, Handle, Intrinsic, Name, Override, Span, Type, Words};
use std::sync::Arc;

/// An instruction of the current function, and so the value or place that it yields.
pub type Id = Handle<Inst>;

/// The operands of an instruction.
pub type Args = smallvec::SmallVec<[Id; 4]>;

/// One step of a function.
#[derive(Debug, PartialEq)]
pub struct Inst {
    /// What it does.
    pub op: Op,
    /// Its operands: earlier instructions of this block or of one around it.
    pub args: Args,
    /// The type of its value, or of what its place holds.
    pub ty: Type,
    /// Whether it yields a value or a place.
    pub kind: Kind,
    /// Its value, where that is known now.
    pub known: Option<Words>,
    /// Where it was written.
    pub span: Span,
}

// Every pass copies instructions, and `SmallVec`'s own `clone` goes item by item.
impl Clone for Inst {
    #[inline]
    fn clone(&self) -> Self {
        let known = self.known.as_deref().map(Words::from_slice);
        Self { op: self.op.clone(), args: Args::from_slice(&self.args), known, ..*self }
    }
}

/// Whether something is a value or a place in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A value. Textures and samplers are values too.
    Value,
    /// A place that can be read.
    Ref,
    /// A place that can be read and written.
    Mut,
}

named! {
    /// An operator with one operand.
    pub enum UnaryOp {
        Negate "-",
        Not "!",
        Complement "~",
    }
}

named! {
    /// An operator with two operands, both already evaluated.
    pub enum BinaryOp {
        Add "+",
        Subtract "-",
        Multiply "*",
        Divide "/",
        Remainder "%",
        /// Bitwise on integers, logical on `bool`s.
        And "&",
        /// Bitwise on integers, logical on `bool`s.
        Or "|",
        Xor "^",
        ShiftLeft "<<",
        ShiftRight ">>",
        Equal "==",
        NotEqual "!=",
        Less "<",
        LessEqual "<=",
        Greater ">",
        GreaterEqual ">=",
    }
}

impl BinaryOp {
    /// Whether it is one of `+ - * / %`.
    #[inline]
    pub fn is_arithmetic(self) -> bool {
        self <= Self::Remainder
    }

    /// Whether it is `/` or `%`.
    #[inline]
    pub fn is_division(self) -> bool {
        matches!(self, Self::Divide | Self::Remainder)
    }

    /// Whether it is `<<` or `>>`.
    #[inline]
    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    /// Whether it compares, lane by lane.
    #[inline]
    pub fn is_comparison(self) -> bool {
        self >= Self::Equal
    }
}

/// A function of one target's language that writes nothing, put in by that target's passes.
#[derive(Debug, PartialEq, Eq)]
pub struct Native {
    /// What it is called.
    pub name: &'static str,
    /// Its source text, or nothing if the language has it built in.
    pub definition: &'static str,
    /// What that text calls.
    pub uses: &'static [&'static Native],
    /// Whether it takes derivatives.
    pub collective: bool,
}

impl Native {
    /// A function that the language has.
    pub const fn built_in(name: &'static str) -> Self {
        Self { name, definition: "", uses: &[], collective: false }
    }
}

/// A statement in each target's own words. `$0`, `$1`, … in the text stand for the operands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Raw {
    /// The text for each target id.
    pub spellings: Vec<(String, String)>,
}

impl Raw {
    /// The text for a target.
    pub fn text(&self, target: &str) -> Option<&str> {
        self.spellings.iter().find(|(id, _)| id == target).map(|(_, text)| text.as_str())
    }

    /// Cuts text into runs, each with the number of the operand that follows it.
    pub fn pieces(text: &str) -> impl Iterator<Item = (&str, Option<usize>)> {
        let mut rest = Some(text);
        std::iter::from_fn(move || {
            let text = rest.take()?;
            let Some((run, tail)) = text.split_once('$') else { return Some((text, None)) };
            let digits = tail.bytes().take_while(u8::is_ascii_digit).count();
            rest = Some(&tail[digits..]);
            Some((run, Some(tail[..digits].parse().unwrap_or(usize::MAX))))
        })
    }
}

/// The values that select one arm of a `switch`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels {
    /// The selector's values, as words.
    pub values: Vec<u32>,
    /// Whether the arm also takes every value that no arm names.
    pub default: bool,
}

/// What an instruction does. Operands are listed in brackets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    /// The value in [`Inst::known`].
    Literal,
    /// The zero of a matrix, array or struct.
    Zero,
    /// A named constant.
    Constant(Handle<Constant>),
    /// An override.
    Override(Handle<Override>),
    /// The place of a module-scope variable, or a texture or sampler.
    Global(Handle<Global>),
    /// A parameter. Each has exactly one such instruction.
    Param(u32),
    /// (value) The same value, with a name.
    Let(Name),
    /// (first value, or none for zero) A new local variable, set each time this runs.
    Var(Name),
    /// (struct or vector) A member or lane, of a value or a place.
    Member(u32),
    /// (array, matrix or vector; index) An element, of a value or a place.
    Index,
    /// (vector) As many of these lanes as the result has.
    Swizzle([u8; 4]),
    /// (parts) A composite. A vector takes scalars and vectors, or one scalar for every lane.
    Construct,
    /// (value) The nearest value with another scalar type.
    Convert,
    /// (value, bound) The same `u64`, which its front end knows to be no greater than the bound.
    AtMost,
    /// (value) The same bits as another type.
    Bitcast,
    /// (operand)
    Unary(UnaryOp),
    /// (left, right) Only arithmetic mixes a scalar with a vector.
    Binary(BinaryOp),
    /// (arguments) A built-in function.
    Intrinsic(Intrinsic),
    /// (arguments) A function of the target's language.
    Native(&'static Native),
    /// (arguments) A function of this module.
    Call(Handle<Function>),
    /// (place)
    Load,
    /// (place, value)
    Store,
    /// Throws the fragment away. The invocation runs on, for its neighbours' derivatives.
    Discard,
    /// (resource) Does nothing but count as a use.
    Mention,
    /// (values and local variables)
    Raw(Arc<Raw>),
    /// (condition) Opens a block, closed by `Else` or `End`.
    If,
    /// Opens the other block of an `If`.
    Else,
    /// Opens a block that repeats, closed by `Continuing` or `End`.
    Loop,
    /// (condition) Leaves the loop that it stands directly in, unless the condition holds.
    While,
    /// Opens the block that runs between two passes of a loop. It sees no value of the body.
    Continuing,
    /// (condition) Leaves the loop if the condition holds. Only last in a `Continuing` block.
    BreakIf,
    /// (selector) Followed by `Case`s, one of them the default, then `End`.
    Switch,
    /// Opens an arm. Arms do not fall through.
    Case(Arc<Labels>),
    /// Closes an `If`, `Loop` or `Switch`.
    End,
    /// Leaves the innermost loop or `switch`.
    Break,
    /// Goes on to the innermost loop's next pass.
    Continue,
    /// (result, if the function has one)
    Return,
}

impl Op {
    /// Whether it starts an `If`, `Loop` or `Switch`.
    #[inline]
    pub fn opens(&self) -> bool {
        matches!(self, Self::If | Self::Loop | Self::Switch)
    }

    /// Whether it closes one block of a construct and opens the next.
    #[inline]
    pub fn divides(&self) -> bool {
        matches!(self, Self::Else | Self::Continuing | Self::Case(_))
    }
}

impl Inst {
    /// Whether it is usable anywhere in its function, whichever block it stands in.
    #[inline]
    pub fn floats(&self) -> bool {
        match self.op {
            Op::Literal => self.ty.lanes().is_some() || self.ty == Type::U64,
            Op::Constant(_) | Op::Override(_) | Op::Global(_) | Op::Param(_) => true,
            _ => false,
        }
    }

    /// The number in a `u64` whose value is known now.
    pub fn known_u64(&self) -> Option<u64> {
        let halves = self.known.as_ref().filter(|_| self.ty == Type::U64)?;
        Some(u64::from(halves[1]) << 32 | u64::from(halves[0]))
    }

    /// The numbers in a scalar, vector or matrix whose value is known now.
    pub fn numbers(&self) -> Option<impl Iterator<Item = f64> + Clone + '_> {
        let scalar = self.ty.scalar()?;
        Some(self.known.as_ref()?.iter().map(move |&word| scalar.number(word)))
    }
}
