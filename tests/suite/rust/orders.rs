//! `PartialOrd` and `Ord`, derived and written, and what uses them.

use super::probe::PAIRS;
use std::cmp::{self, Ordering};
use typeshade::prelude::*;

#[shader]
mod ordered {
    use std::cmp::Ordering;

    /// The greater number comes first.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Descending(pub i32);

    impl Ord for Descending {
        fn cmp(&self, other: &Self) -> Ordering {
            other.0.cmp(&self.0)
        }
    }

    impl PartialOrd for Descending {
        fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
            Some(self.cmp(other))
        }
    }

    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Ranked<T> {
        pub is_odd: bool,
        pub rank: T,
    }

    #[derive(Clone, Copy, PartialEq, PartialOrd)]
    pub enum Hit {
        Miss,
        At(f32),
        Between(i32, Descending),
    }

    /// A set is less than those that hold it.
    #[derive(Clone, Copy, PartialEq)]
    pub struct Set(pub i32);

    impl PartialOrd for Set {
        fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
            match (self.0 & !other.0, other.0 & !self.0) {
                (0, 0) => Some(Ordering::Equal),
                (0, _) => Some(Ordering::Less),
                (_, 0) => Some(Ordering::Greater),
                _ => None,
            }
        }
    }

    pub fn ranked(n: i32) -> Ranked<Descending> {
        Ranked { is_odd: n & 1 == 1, rank: Descending(n) }
    }

    pub fn hit(n: i32) -> Hit {
        match n {
            0 => Hit::Miss,
            1..4 => Hit::At(n as f32),
            4 | 5 => Hit::At(f32::from_bits(0x7fc0_0000 + n as u32)),
            _ => Hit::Between(n / 8, Descending(n)),
        }
    }

    pub fn relations<T: PartialOrd>(a: T, b: T) -> ([bool; 4], Option<i32>) {
        ([a < b, a <= b, a > b, a >= b], a.partial_cmp(&b).map(|order| order as i32))
    }

    pub fn median<T: Ord + Copy>(a: T, b: T, c: T) -> T {
        a.max(b).min(a.min(b).max(c))
    }
}

use ordered::*;

#[test]
fn values_are_ordered_as_in_rust() {
    agree!(
        PAIRS,
        |a: i32, b: i32| relations(Descending(a), Descending(b)),
        relations(ranked(a), ranked(b)),
        relations(hit(a), hit(b)),
        relations(Set(a), Set(b)),
        relations((a / 4, b as f32), (b / 4, a as f32)),
        relations([1, a / 4, b], [1, b / 4, a]),
        relations((a > 0).then_some(a), (b > 0).then_some(b)),
        relations(&(a as i64 * 1_000_000_000_000), &(b as i64 * 1_000_000_000_000)),
        relations(a as f64, f64::from(b)),
        relations(a > 1, b > 1),
        (Descending(5)..Descending(0)).contains(&Descending(a)),
    );
}

#[test]
fn the_methods_of_ord_and_of_ordering_agree() {
    agree!(
        PAIRS,
        |a: i32, b: i32| (median(a, b, 2), median(ranked(a), ranked(b), ranked(2)).rank.0),
        Descending(a).clamp(Descending(4), Descending(1)).0,
        (cmp::min(ranked(a), ranked(b)).rank.0, cmp::max((a, 1), (b, 0)), (a > 1).max(b > 1)),
        (a / 4).cmp(&(b / 4)).then(b.cmp(&a)).reverse() as i32,
        (a / 4).cmp(&(b / 4)).then_with(|| a.cmp(&b)) == Ordering::Less,
        {
            let order = ranked(a).cmp(&ranked(b));
            [
                order.is_eq(),
                order.is_ne(),
                order.is_lt(),
                order.is_le(),
                order.is_gt(),
                order.is_ge(),
            ]
        },
    );
}

#[test]
#[allow(clippy::redundant_closure, clippy::unnecessary_sort_by)]
fn extremes_and_sorts_keep_rusts_choice_among_equals() {
    agree!(
        PAIRS,
        |a: i32, b: i32| [a, b, 3, -3].into_iter().map(ranked).min().map(|least| least.rank.0),
        [a, b, 3, -3].into_iter().map(|n| Descending(n)).max().map(|most| most.0),
        (
            [a, b, 3, -3].into_iter().min_by_key(|n| n.abs()),
            [a, -a, b].iter().max_by_key(|n| n.abs()).copied()
        ),
        [a, -a, b].into_iter().min_by(|x, y| x.abs().cmp(&y.abs())),
        [a, -a, b].map(|n| n as f32).into_iter().max_by(|x, y| x.abs().total_cmp(&y.abs())),
        ([ranked(a), ranked(3)].contains(&ranked(b)), [a, 2].contains(&b)),
        {
            let mut all = [a, 7, b, -a, 0, -b];
            let mut others = [all; 5];
            all.sort();
            others[0].sort_unstable();
            others[1].sort_by_key(|n| n.abs());
            others[2][1..5].sort_by(|x, y| y.abs().cmp(&x.abs()));
            others[3].sort_unstable_by_key(|n| Descending(n / 3));
            others[4].sort_unstable_by(|x, y| (x & 1).cmp(&(y & 1)));
            (all, others)
        },
        {
            let mut longest: [i32; 20] = std::array::from_fn(|i| (i as i32 * 7 + a) % 23);
            longest.sort_unstable_by_key(|n| n % 3);
            longest
        },
        {
            let mut all = [a, b, 2, 3].map(ranked);
            all.sort_unstable();
            all.map(|each| each.rank.0)
        },
    );
}

#[test]
fn a_long_unstable_sort_of_distinct_equals_is_refused() {
    refused! { |n|
        NotAShader "unstable sort": {
            let mut all = [n; 21];
            all.sort_unstable_by_key(|n| n % 3);
            all[0]
        };
    }
}
