//! Reads the flat syntax that the macros write.
//!
//! A node is a header, `kind`, a space, `text`, and its children. The header is six numbers of fixed
//! widths, in base 64 from `0` with the lowest digit first. Being one string, it costs rustc half as
//! much as nested constants would, and needs no tree here.

const HEADER: usize = 19;

/// One piece of syntax. What `text`, `number` and the children mean depends on `kind`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub kind: &'static str,
    pub text: &'static str,
    /// The number of its hole, or of its local variable.
    pub number: Option<usize>,
    pub line: u32,
    pub column: u32,
    children: &'static str,
}

impl Node {
    /// The first node in some syntax, and what follows it.
    #[inline]
    pub fn first(syntax: &'static str) -> Option<(Self, &'static str)> {
        let header = syntax.as_bytes().first_chunk::<HEADER>()?;
        let field = |digits: std::ops::Range<usize>| {
            header[digits].iter().rfold(0, |value, digit| value << 6 | usize::from(digit - b'0'))
        };
        let (kind, rest) = syntax[HEADER..].split_at(field(0..1));
        let (text, rest) = rest[1..].split_at(field(1..4));
        let (number, line, column) =
            (field(4..7).checked_sub(1), field(7..11) as u32, field(11..14) as u32);
        let (children, rest) = rest.split_at(field(14..19));
        Some((Self { kind, text, number, line, column, children }, rest))
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let mut rest = self.children;
        std::iter::from_fn(move || Self::first(rest).map(|(node, after)| (node, rest = after).0))
    }

    /// The first `N` children, which the macros always write.
    pub fn parts<const N: usize>(self) -> [Self; N] {
        let mut children = self.children();
        std::array::from_fn(|_| children.next().expect("the macros and the lowering agree"))
    }

    /// The node itself, unless it stands for a part that the author left out.
    pub fn present(self) -> Option<Self> {
        (self.kind != "absent").then_some(self)
    }

    /// Whether it names the local with this number.
    pub fn is_local(self, number: usize) -> bool {
        self.kind == "local" && self.number == Some(number)
    }

    /// Whether this node or any inside it passes `test`.
    pub fn any(self, test: &mut impl FnMut(Self) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }

    /// Tells this node from every other in its function. A later one's is greater.
    pub fn identity(self) -> usize {
        self.kind.as_ptr() as usize
    }
}
