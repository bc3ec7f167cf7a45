//! What compares values: `PartialOrd`, `Ord`, the extremes of an iterator, and sorting.

use super::support::*;
use super::{Context, Elements, position};
use crate::{Equals, Orders, Sorts};
use std::cmp::Ordering;
use std::marker::PhantomData;
use std::ops;

impl<T: PartialOrd + ?Sized> PartialOrders for T {}
impl<T: Ord + ?Sized> TotalOrders for T {}
impl Orderings for Ordering {}
impl<I: Iterator> Extremes for I {}
impl<T> Searches for [T] {}
impl<T> Ranges for ops::Range<T> {}
impl<T> Ranges for ops::RangeInclusive<T> {}

impl<T> Elements for ops::Range<T> {
    type Element = T;
}

impl<T> Elements for ops::RangeInclusive<T> {
    type Element = T;
}

macro_rules! comparisons {
    ($($(#[$doc:meta])* $name:ident: $parallel:ident;)*) => {$(
        $(#[$doc])*
        pub struct $name<T: ?Sized>(PhantomData<T>);

        impl<T: $parallel + ?Sized> Context for $name<T> {
            const HOLE: Hole = {
                let own: &'static Hole = &<T as $parallel>::HOLE;
                let needs = crate::Needs::of("", std::slice::from_ref(own)).mask;
                Hole { comparison: Some(own), needs, ..<() as Context>::HOLE }
            };
        }
    )*};
}

comparisons! {
    /// A method that calls the `==` of a `T`.
    ByEquality: Equals;
    /// One that calls its `partial_cmp`.
    ByPartialOrder: Orders;
    /// One that calls its `cmp`.
    ByOrder: Sorts;
}

/// The hole of `cmp::min` or `cmp::max`.
pub(crate) const fn extreme<T: Sorts>(name: &str) -> Hole {
    const MIN: usize = position::<TotalOrdersTable>("min");
    const MAX: usize = position::<TotalOrdersTable>("max");
    match crate::gate::same_text(name, "min") {
        true => Hole::call::<Method<TotalOrdersTable, ByOrder<T>, MIN>>(),
        false => Hole::call::<Method<TotalOrdersTable, ByOrder<T>, MAX>>(),
    }
}

library! {
    /// An order is an `Ordering` as a `u32`, or 2 where there is none.
    trait OrderHelpers {
        // These use the comparison of the method that calls them.
        fn order_of(a, b);
        fn is_equal(a, b);
        fn is_less(a, b);
        fn is_a_number(value);
        fn must_be_short(slice);

        fn ordering_of(a, b) { (a > b) as u32 - (a < b) as u32 }
        fn partial_ordering_of(a, b) { Select(2, ordering_of(a, b), (a <= b) | (a > b)) }
        fn is_before(order) { order == 0xffff_ffff }

        fn any(items, test);
        fn map(items, change);
        fn keyed(items, key) { map(items, |item| (key(item), item)) }
        fn first_least(items, compare) { reduce(items, |a, b| if compare(a, b) == 1 { b } else { a }) }
        fn last_greatest(items, compare) { reduce(items, |a, b| if compare(a, b) == 1 { a } else { b }) }
    }

    /// Whatever has `PartialOrd`.
    #[of_a_trait]
    trait PartialOrders {
        fn partial_cmp(&self, other: &Of) as ByPartialOrder<Of> {
            let order = order_of(self, other);
            (order != 2).then_some(order)
        }
    }

    /// Whatever has `Ord`.
    #[of_a_trait]
    trait TotalOrders {
        fn cmp(&self, other: &Of) as ByOrder<Of> { order_of(self, other) }
        fn min(self, other: Of) as ByOrder<Of> where Of: Sized {
            if is_a_number(self) { Min(self, other) } else if is_less(other, self) { other } else { self }
        }
        fn max(self, other: Of) as ByOrder<Of> where Of: Sized {
            if is_a_number(self) { Max(self, other) } else if is_less(other, self) { self } else { other }
        }
        fn clamp(self, low: Of, high: Of) as ByOrder<Of> where Of: Sized {
            if is_a_number(self) { Clamp(self, low, high) } else if is_less(self, low) { low } else if is_less(high, self) { high } else { self }
        }
    }

    /// `Ordering`.
    trait Orderings {
        fn is_eq(self) { self == 0 }
        fn is_ne(self) { self != 0 }
        fn is_lt(self) { is_before(self) }
        fn is_gt(self) { self == 1 }
        fn is_le(self) { self != 1 }
        fn is_ge(self) { !is_before(self) }
        fn reverse(self) { 0 - self }
        fn then(self, other) { Select(self, other, self == 0) }
        fn then_with(self, compare) { if self == 0 { compare() } else { self } }
    }

    /// Iterators.
    #[of_a_trait]
    trait Extremes {
        fn min(self) as ByOrder<Of::Item> where Of: Iterator {
            reduce(self, |a, b| if is_a_number(a) { Min(a, b) } else if order_of(a, b) == 1 { b } else { a })
        }
        fn max(self) as ByOrder<Of::Item> where Of: Iterator {
            reduce(self, |a, b| if is_a_number(a) { Max(a, b) } else if order_of(a, b) == 1 { a } else { b })
        }
        fn min_by(self, compare) { first_least(self, compare) }
        fn max_by(self, compare) { last_greatest(self, compare) }
        fn min_by_key<K>(self, key: impl FnMut(&Of::Item) -> K) as ByOrder<K> where Of: Iterator {
            match first_least(keyed(self, key), |a, b| order_of(a.0, b.0)) { found => found.is_some.then_some(found.value.1) }
        }
        fn max_by_key<K>(self, key: impl FnMut(&Of::Item) -> K) as ByOrder<K> where Of: Iterator {
            match last_greatest(keyed(self, key), |a, b| order_of(a.0, b.0)) { found => found.is_some.then_some(found.value.1) }
        }
    }

    /// Slices.
    trait Searches {
        fn contains(&self, wanted) as ByEquality<Of::Element> where Of: Elements {
            any(self.iter(), |element| is_equal(element, wanted))
        }
        fn sort(&mut self) as ByOrder<Of::Element> where Of: Elements {
            self.insertion_sort(|a, b| is_less(a, b))
        }
        fn sort_by(&mut self, compare) { self.insertion_sort(|a, b| is_before(compare(a, b))) }
        fn sort_by_key<K>(&mut self, key: impl FnMut(&Of::Element) -> K) as ByOrder<K> where Of: Elements {
            self.insertion_sort(|a, b| is_less(key(a), key(b)))
        }
        fn sort_unstable(&mut self) as ByOrder<Of::Element> where Of: Elements {
            match if !is_a_number(self[0usize]) { must_be_short(self) } { _ => self.sort() }
        }
        fn sort_unstable_by(&mut self, compare) { match must_be_short(self) { _ => self.sort_by(compare) } }
        fn sort_unstable_by_key<K>(&mut self, key: impl FnMut(&Of::Element) -> K) as ByOrder<K> where Of: Elements {
            match must_be_short(self) { _ => self.sort_by_key(key) }
        }
        priv fn insertion_sort(&mut self, goes_before) {
            for next in 1usize..self.len() {
                let element = self[next];
                let mut at = next as u32;
                while at > 0 {
                    if !goes_before(element, self[at - 1]) {
                        break;
                    }
                    self[at] = self[at - 1];
                    at -= 1;
                }
                self[at] = element;
            }
        }
    }

    /// Ranges.
    trait Ranges {
        fn contains(&self, value: &Of::Element) as ByPartialOrder<Of::Element> where Of: Elements;
    }
}
