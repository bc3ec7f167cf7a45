//! Finds the arithmetic that recovers a rounding error, which a driver would simplify to zero.
//!
//! Two-sum, Kahan's sum and Veltkamp's split all subtract a term that they have added, as in
//! `(a + b) - a`. Dekker's product then multiplies such differences, and adds the products in a fixed
//! order. To mistake other code for these costs only time.

use super::expressions::{Expression, Graph, Key, Site, Value};
use super::*;
use rustc_hash::FxHashSet;

/// How many terms of one operand are looked at, nearest first.
const TERMS: usize = 64;

/// The instructions whose results must be rounded just as they are written.
pub(super) type Pinned = FxHashSet<Site>;

pub(super) fn pinned_operations(program: &Program, functions: &[Handle<Function>]) -> Pinned {
    let Graph { expressions, sites, precise, .. } = Graph::of(program, functions);
    let mut pinned = leading_to(&expressions, precise);
    // The differences that cancel, and the products of those.
    let mut errors = FxHashSet::default();
    let mut error_products = FxHashSet::default();
    for (value, expression) in expressions.iter() {
        match *expression {
            Expression::Masked(_) => _ = errors.insert(value),
            Expression::Product(left, right) if !errors.is_empty() => {
                let mut parts =
                    [left, right].into_iter().flat_map(|side| terms(&expressions, side));
                if parts.any(|part| !part.is_added && errors.contains(&part.value)) {
                    error_products.insert(value);
                }
            }
            Expression::Sum(left, right) | Expression::Compared(left, right) => {
                let [left, right] = [left, right].map(|side| terms(&expressions, side));
                let is_sum = matches!(expression, Expression::Sum(..));
                // A comparison asks whether a sum was rounded back to one of its terms.
                let cancels = |a: &Term, b: &Term| {
                    a.cancels(b, &expressions) && (is_sum || a.is_added != b.is_added)
                };
                let is_error = left.iter().any(|a| right.iter().any(|b| cancels(a, b)));
                let both = || left.iter().chain(&right).map(|term| term.value);
                if is_error {
                    errors.insert(value);
                }
                if is_error || both().any(|term| error_products.contains(&term)) {
                    pinned.extend(both().chain([value]));
                    pinned.extend(both().filter_map(|term| factors(&expressions, term)).flatten());
                }
            }
            _ => {}
        }
    }
    sites.into_iter().filter(|(_, value)| pinned.contains(value)).map(|(site, _)| site).collect()
}

fn factors(expressions: &Arena<Expression>, value: Value) -> Option<[Value; 2]> {
    match expressions[value] {
        Expression::Product(left, right) => Some([left, right]),
        _ => None,
    }
}

/// These values, and all the arithmetic that they are computed by.
fn leading_to(expressions: &Arena<Expression>, mut pending: Vec<Value>) -> FxHashSet<Value> {
    use Expression::*;
    let mut found = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if !found.insert(value) {
            continue;
        }
        match expressions[value] {
            Sum(a, b) | Product(a, b) | Quotient(a, b) | Either(a, b) => pending.extend([a, b]),
            Stored { old, new, .. } => pending.extend([old, new]),
            Negated(inner) | Splat(inner) | Part(inner, _) => pending.push(inner),
            Parts(ref parts) => pending.extend(parts),
            Zero | Opaque(_) | Masked(_) | Compared(..) => {}
        }
    }
    found
}

/// What a sum may be made of: the part at `path` of `value`.
#[derive(Clone)]
struct Term {
    value: Value,
    /// The outermost key is last.
    path: Vec<Key>,
    is_negative: bool,
    /// Whether it was rounded together with another on the way.
    is_added: bool,
}

impl Term {
    fn cancels(&self, other: &Self, expressions: &Arena<Expression>) -> bool {
        let is_opposite = self.value == other.value
            && self.path == other.path
            && self.is_negative != other.is_negative;
        is_opposite
            && match expressions[self.value] {
                Expression::Zero => false,
                // One of the two may be fused, and so not rounded.
                Expression::Product(..) => true,
                _ => self.is_added || other.is_added,
            }
    }

    /// The term of `value`, with the outermost `steps` of the path already taken.
    fn within(&self, value: Value, steps: usize) -> Self {
        let path = self.path[..self.path.len().saturating_sub(steps)].to_vec();
        Self { value, path, ..*self }
    }

    /// Whether a store to `path` may have written it.
    fn is_under(&self, path: &[Key]) -> bool {
        let differ = |keys| matches!(keys, (&Key::Fixed(a), &Key::Fixed(b)) if a != b);
        !path.iter().rev().zip(self.path.iter().rev()).any(differ)
    }
}

/// A value, and each value that is added up or copied to make it.
fn terms(expressions: &Arena<Expression>, value: Value) -> Vec<Term> {
    use Expression::*;
    let mut terms = vec![Term { value, path: Vec::new(), is_negative: false, is_added: false }];
    let mut next = 0;
    while let Some(term) = terms.get(next).filter(|_| terms.len() < TERMS).cloned() {
        next += 1;
        let same = |value| term.within(value, 0);
        let added = |value| Term { is_added: true, ..same(value) };
        match (&expressions[term.value], term.path.last()) {
            (&Sum(a, b), _) => terms.extend([added(a), added(b)]),
            (&Either(a, b), _) => terms.extend([same(a), same(b)]),
            (&Negated(a), _) => terms.push(Term { is_negative: !term.is_negative, ..same(a) }),
            (&Product(a, b), _) => terms.extend(undivided(expressions, a, b).map(added)),
            (&Splat(lane), _) => terms.push(term.within(lane, 1)),
            (&Part(whole, key), _) => {
                let mut term = same(whole);
                term.path.push(key);
                terms.push(term);
            }
            (Parts(parts), Some(&Key::Fixed(at))) => {
                terms.extend(parts.get(at as usize).map(|&part| term.within(part, 1)));
            }
            (Parts(parts), _) => {
                terms.extend(parts.iter().take(TERMS).map(|&part| term.within(part, 1)))
            }
            (Stored { old, path, new }, _) => {
                terms.extend(term.is_under(path).then(|| term.within(*new, path.len())));
                terms.push(same(*old));
            }
            _ => {}
        }
    }
    terms
}

/// The `a` of `(a / b) * b`.
fn undivided(expressions: &Arena<Expression>, left: Value, right: Value) -> Option<Value> {
    [(left, right), (right, left)].into_iter().find_map(|(one, other)| match expressions[one] {
        Expression::Quotient(dividend, divisor) if divisor == other => Some(dividend),
        _ => None,
    })
}
