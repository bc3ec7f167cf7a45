//! Reads the flat syntax that the macros write.
//!
//! A node is `kind text number line column length ` and then `length` bytes of children. Being one
//! string, it costs rustc half as much as nested constants would, and needs no tree here.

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
    pub fn first(syntax: &'static str) -> Option<(Self, &'static str)> {
        let mut fields = syntax.splitn(7, ' ');
        let (kind, text, number) = (fields.next()?, fields.next()?, fields.next()?.parse().ok());
        let (line, column) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        let length = fields.next()?.parse().ok()?;
        let (children, rest) = fields.next()?.split_at(length);
        Some((Self { kind, text, number, line, column, children }, rest))
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(Self::first(self.children), |(_, rest)| Self::first(rest))
            .map(|(node, _)| node)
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
