//! The flat syntax by which the macros hand a function's body to the lowering.
//!
//! A node is a header, its text, and its children. The header is six numbers of fixed widths, in base
//! 64 from `0` with the lowest digit first. Being one string, a body costs rustc half as much as
//! nested constants would, and needs no tree to be read.

#![forbid(unsafe_code)]

mod guards;
mod kind;

pub use kind::NodeKind;

use std::ops::Range;

// The digits of each number in a header.
const KIND: Range<usize> = 0..2;
const TEXT_LENGTH: Range<usize> = 2..5;
const NUMBER: Range<usize> = 5..8;
const LINE: Range<usize> = 8..12;
const COLUMN: Range<usize> = 12..15;
const CHILDREN_LENGTH: Range<usize> = 15..20;
const HEADER: usize = CHILDREN_LENGTH.end;

#[inline]
fn read(header: &[u8], digits: Range<usize>) -> usize {
    header[digits].iter().rfold(0, |value, digit| value << 6 | usize::from(digit - b'0'))
}

/// The syntax of one node. `place` is its line and its column, and `children` is their syntax.
pub fn write(
    kind: NodeKind,
    text: &str,
    number: Option<usize>,
    place: [usize; 2],
    children: &str,
) -> String {
    let header = [
        (kind as usize, KIND),
        (text.len(), TEXT_LENGTH),
        (number.map_or(0, |number| number + 1), NUMBER),
        (place[0], LINE),
        (place[1], COLUMN),
        (children.len(), CHILDREN_LENGTH),
    ];
    let digits = |(value, digits): (usize, Range<usize>)| {
        (0..digits.len()).map(move |at| char::from(b'0' + (value >> (6 * at)) as u8 % 64))
    };
    header.into_iter().flat_map(digits).collect::<String>() + text + children
}

/// Zeroes each node's line and column, which the library has no use for. A program then compresses better.
pub fn without_places(mut syntax: String) -> String {
    let zeros = "0".repeat(COLUMN.end - LINE.start);
    let mut at = 0;
    while at < syntax.len() {
        syntax.replace_range(at + LINE.start..at + COLUMN.end, &zeros);
        at += HEADER + read(&syntax.as_bytes()[at..], TEXT_LENGTH);
    }
    syntax
}

/// One piece of syntax.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// What it is.
    pub kind: NodeKind,
    /// A name, an operator or the digits of a literal.
    pub text: &'static str,
    /// The number of its hole, or of its local variable.
    pub number: Option<usize>,
    /// Its line.
    pub line: u32,
    /// Its column.
    pub column: u32,
    children: &'static str,
}

impl Node {
    /// The first node in some syntax, and what follows it.
    #[inline]
    pub fn first(syntax: &'static str) -> Option<(Self, &'static str)> {
        let header = syntax.as_bytes().first_chunk::<HEADER>()?;
        let (text, rest) = syntax[HEADER..].split_at(read(header, TEXT_LENGTH));
        let (children, rest) = rest.split_at(read(header, CHILDREN_LENGTH));
        let node = Self {
            kind: NodeKind::ALL[read(header, KIND)],
            text,
            number: read(header, NUMBER).checked_sub(1),
            line: read(header, LINE) as u32,
            column: read(header, COLUMN) as u32,
            children,
        };
        Some((node, rest))
    }

    /// Its children, in order.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let mut rest = self.children;
        std::iter::from_fn(move || {
            let (node, after) = Self::first(rest)?;
            rest = after;
            Some(node)
        })
    }

    /// The first `N` children, which the macros always write.
    pub fn parts<const N: usize>(self) -> [Self; N] {
        let mut children = self.children();
        std::array::from_fn(|_| children.next().expect("the macros and the lowering agree"))
    }

    /// The node itself, unless it stands for a part that the author left out.
    pub fn present(self) -> Option<Self> {
        (self.kind != NodeKind::Absent).then_some(self)
    }

    /// Whether it names the local with this number.
    pub fn is_local(self, number: usize) -> bool {
        self.kind == NodeKind::Local && self.number == Some(number)
    }

    /// Whether this node or any inside it passes `test`.
    pub fn any(self, test: &mut impl FnMut(Self) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }

    /// Tells this node from every other in its function. A later one's is greater.
    pub fn identity(self) -> usize {
        self.text.as_ptr() as usize
    }
}
