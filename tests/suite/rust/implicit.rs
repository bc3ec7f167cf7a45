//! The code that Rust runs unasked: `Deref`, `Drop`, `Clone`, `PartialEq` and `IndexMut`.
#![allow(clippy::redundant_iter_cloned, clippy::partialeq_to_none)]

use super::probe::PAIRS;
use std::ops::{Deref, DerefMut, Index, IndexMut};
use typeshade::prelude::*;

mod wrapped {
    use super::*;

    #[derive(Clone, Copy, GpuType)]
    pub struct Inner {
        pub shown: i32,
        pub hidden: i32,
        pub own: i32,
    }

    #[shader]
    impl Inner {
        pub fn get(&self) -> i32 {
            self.shown
        }

        pub fn bump(&mut self) {
            self.shown += 10;
        }
    }

    #[derive(Clone, Copy, GpuType)]
    pub struct Outer {
        pub shown: i32,
        hidden: i32,
        pub inner: Inner,
    }

    #[shader]
    pub fn outer(a: i32, b: i32) -> Outer {
        Outer { shown: 1000, hidden: 2000, inner: Inner { shown: a, hidden: b, own: a - b } }
    }

    #[shader]
    pub fn hidden(outer: &Outer) -> i32 {
        outer.hidden
    }

    #[shader]
    impl Deref for Outer {
        type Target = Inner;

        fn deref(&self) -> &Inner {
            &self.inner
        }
    }

    #[shader]
    impl DerefMut for Outer {
        fn deref_mut(&mut self) -> &mut Inner {
            &mut self.inner
        }
    }
}

use wrapped::{Inner, Outer, hidden, outer};

/// Counts how often it is borrowed for writing.
#[derive(Clone, Copy, GpuType)]
struct Watched<T> {
    value: T,
    writes: i32,
}

#[shader]
impl<T> Deref for Watched<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

#[shader]
impl<T> DerefMut for Watched<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.writes += 1;
        &mut self.value
    }
}

#[shader]
fn shown(inner: &Inner) -> i32 {
    inner.shown
}

#[shader]
fn clear(inner: &mut Inner) {
    inner.shown = 0;
}

#[derive(GpuType)]
struct Holder<'a> {
    inner: &'a Inner,
}

#[test]
#[allow(clippy::explicit_auto_deref)]
fn deref() {
    agree!(
        PAIRS,
        |a: i32, b: i32| (outer(a, b).shown, outer(a, b).own, (*outer(a, b)).shown),
        (outer(a, b).hidden, hidden(&outer(a, b))),
        (outer(a, b).get(), Inner::get(&outer(a, b)), shown(&outer(a, b))),
        {
            let whole = outer(a, b);
            let coerced: &Inner = &whole;
            let &Inner { shown, .. } = coerced;
            (coerced.shown, shown, Holder { inner: &whole }.inner.shown)
        },
        {
            let (mut first, mut second) = (outer(a, b), outer(b, a));
            second.shown = 7;
            std::mem::swap::<Inner>(&mut first, &mut second);
            let coerced: &mut Inner = &mut first;
            coerced.shown += 1;
            (first.shown, first.inner.shown, second.get())
        },
        {
            let mut watched = Watched { value: outer(a, b), writes: 0 };
            watched.bump();
            watched.own += watched.get();
            let before = watched.own;
            clear(&mut watched);
            (watched.writes, before, watched.get())
        },
        {
            let list = Watched { value: [a, b, 3], writes: 0 };
            (list.iter().sum::<i32>(), (*list)[1], Watched { value: ivec2(a, b), writes: 0 }.yx())
        },
    );
}

#[derive(GpuType)]
struct Guard<'a> {
    log: &'a mut i32,
    digit: i32,
}

#[shader]
impl Drop for Guard<'_> {
    fn drop(&mut self) {
        *self.log = *self.log * 10 + self.digit;
    }
}

#[shader]
fn guarded(log: &mut i32, limit: Option<i32>) -> Option<i32> {
    let mut outer = Guard { log, digit: 1 };
    for pass in 0..3 {
        let inner = Guard { log: outer.log, digit: pass + 2 };
        if pass == limit? {
            return Some(*inner.log);
        }
        if pass == 1 {
            continue;
        }
        if limit == Some(5) {
            break;
        }
        *inner.log += 1;
    }
    outer.digit = 9;
    Some(*outer.log)
}

#[test]
fn drop() {
    agree!(
        PAIRS,
        |a: i32, b: i32| {
            let mut log = 0;
            (guarded(&mut log, (b != 0).then_some(a)), log)
        },
        {
            let mut log = a;
            let seen = {
                let guard = Guard { log: &mut log, digit: b };
                *guard.log
            };
            (seen, log)
        }
    );
}

/// Each clone is a generation later.
#[derive(GpuType)]
struct Generation(i32);

#[shader]
impl Clone for Generation {
    fn clone(&self) -> Self {
        Self(self.0 + 1)
    }
}

#[shader]
#[derive(Clone, GpuType)]
enum Family {
    Alone(Generation),
    Pair { elder: Generation, age: i32 },
}

#[shader]
#[derive(Clone, Copy, GpuType)]
struct Plain(i32);

#[shader]
fn duplicate<T: Clone>(value: &T) -> T {
    value.clone()
}

#[test]
#[allow(clippy::clone_on_copy, suspicious_double_ref_op)]
fn clone() {
    agree!(
        PAIRS,
        |a: i32, b: i32| (Generation(a).clone().0, duplicate(&Generation(a)).0),
        (duplicate(&&Generation(a)).0, Generation::clone(&Generation(b)).0),
        [Generation(a), Generation(b)].iter().cloned().map(|each| each.0).sum::<i32>(),
        duplicate(&(a > b).then_some(Generation(a))).map(|each| each.0),
        duplicate(&(Generation(a), b)).0.0,
        {
            let family = if a < b {
                Family::Alone(Generation(a))
            } else {
                Family::Pair { elder: Generation(a), age: b }
            };
            match family.clone() {
                Family::Alone(only) => only.0,
                Family::Pair { elder, age } => elder.0 * age,
            }
        },
        {
            let mut list = [Plain(a); 3].clone();
            list[1..].fill(Plain(b));
            list.map(|each| each.0)
        },
    );
}

/// The same from either end.
#[derive(Clone, Copy, GpuType)]
struct Edge(i32, i32);

#[shader]
impl PartialEq for Edge {
    fn eq(&self, other: &Self) -> bool {
        (self.0, self.1) == (other.0, other.1) || (self.0, self.1) == (other.1, other.0)
    }
}

#[shader]
impl PartialEq<i32> for Edge {
    fn eq(&self, end: &i32) -> bool {
        self.0 == *end || self.1 == *end
    }
}

/// Equal to nothing, as the zeros of another variant's field would be too.
#[derive(Clone, Copy, GpuType)]
struct Unique;

#[shader]
impl PartialEq for Unique {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

#[shader]
#[derive(Clone, Copy, PartialEq, GpuType)]
enum Way<T> {
    Road { edge: T, lanes: i32 },
    Ferry(Unique),
    Closed,
}

#[derive(Clone, Copy, GpuType)]
enum Parity {
    Zero,
    One,
    Two,
}

#[shader]
impl PartialEq for Parity {
    fn eq(&self, other: &Self) -> bool {
        *self as u32 % 2 == *other as u32 % 2
    }
}

#[shader]
fn same<T: PartialEq>(a: T, b: T) -> bool {
    a == b
}

#[shader]
#[derive(Clone, Copy, PartialEq, GpuType)]
enum Mark {
    Dot,
    Line(i32),
}

#[allow(non_upper_case_globals)]
const Short: Mark = Mark::Line(1);

#[test]
#[allow(non_upper_case_globals)]
fn partial_eq() {
    agree!(
        PAIRS,
        |a: i32, b: i32| (Edge(a, b) == Edge(b, a), Edge(a, b) != Edge(b, 1), Edge(a, b) == 1),
        (Some(Edge(a, b)) == Some(Edge(b, a)), None == Some(Edge(0, 0))),
        same(Way::Road { edge: Edge(a, b), lanes: a }, Way::Road { edge: Edge(b, a), lanes: b }),
        (Way::<Edge>::Closed == Way::Closed, Way::<Edge>::Ferry(Unique) == Way::Ferry(Unique)),
        (same([Edge(a, b); 2], [Edge(b, a); 2]), [Edge(a, 1); 12] == [Edge(1, b); 12]),
        same((a, Edge(a, b)), (a, Edge(b, a))),
        (Some(Parity::Zero) == Some(if a < b { Parity::Two } else { Parity::One })),
        (matches!(Mark::Line(a), Short), matches!(Mark::Line(a), Mark::Dot)),
    );
}

#[derive(Clone, Copy, GpuType)]
struct Slots([Option<Inner>; 2]);

#[shader]
impl Index<bool> for Slots {
    type Output = Option<Inner>;

    fn index(&self, is_second: bool) -> &Option<Inner> {
        &self.0[usize::from(is_second)]
    }
}

#[shader]
impl IndexMut<bool> for Slots {
    fn index_mut(&mut self, is_second: bool) -> &mut Option<Inner> {
        &mut self.0[usize::from(is_second)]
    }
}

#[shader]
impl Index<Parity> for [i32; 2] {
    type Output = i32;

    fn index(&self, parity: Parity) -> &i32 {
        &self[1 - parity as usize % 2]
    }
}

#[test]
#[allow(unused_parens, clippy::toplevel_ref_arg)]
fn index_mut() {
    agree!(
        PAIRS,
        |a: i32, b: i32| {
            let mut slots = Slots([Some(outer(a, b).inner); 2]);
            if let Some(ref mut inner) = slots[a < b] {
                inner.bump();
            }
            if a != 3
                && let Some(ref mut inner) = slots.0[0]
            {
                inner.shown *= 2;
            }
            match (slots[b < 2]) {
                Some(Inner { ref mut shown, .. }) if a > 0 => *shown -= 1,
                _ => {}
            }
            let taken = if a == 1 { slots[false].take() } else { None };
            (slots.0.map(|slot| slot.map(|inner| inner.shown)), taken.is_some())
        },
        [a, b][Parity::Two],
    );
}

#[derive(Clone, Copy, GpuType)]
struct Unseen {
    inner: Inner,
    shown: i32,
}

impl Deref for Unseen {
    type Target = Inner;

    fn deref(&self) -> &Inner {
        &self.inner
    }
}

#[shader]
fn unseen(n: u32) -> Unseen {
    Unseen { inner: outer(n as i32, 0).inner, shown: 5 }
}

#[derive(GpuType)]
struct UnseenGuard<'a>(&'a mut u32);

impl Drop for UnseenGuard<'_> {
    fn drop(&mut self) {
        *self.0 += 1;
    }
}

#[derive(Clone, Copy, GpuType)]
enum Lenient {
    Yes,
    No,
}

impl PartialEq for Lenient {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::iter::Sum<Lenient> for u32 {
    fn sum<I: Iterator<Item = Lenient>>(_: I) -> Self {
        7
    }
}

#[shader]
fn accumulate<T: Copy + std::ops::AddAssign>(
    list: &mut [T; 2],
    mut next: impl FnMut(&mut usize) -> T,
) {
    let mut at = 0;
    list[at] += next(&mut at);
}

#[test]
fn a_plain_deref_that_is_not_used_is_no_obstacle() {
    agree!([(3_u32,)], |n: u32| (unseen(n).shown, unseen(n).inner.get()));
}

#[test]
#[allow(clippy::clone_on_copy, clippy::explicit_auto_deref)]
fn what_a_shader_cannot_see_is_refused() {
    refused! { |n|
        Diverges "`Deref` of `Unseen`": unseen(n).own as u32;
        Diverges "`Deref` of `Unseen`": (*unseen(n)).shown as u32;
        Diverges "`Deref` of `Unseen`": shown(&unseen(n)) as u32;
        Diverges "where this `&mut Watched` was coerced": {
            let mut watched = Watched { value: n, writes: 0 };
            let coerced: &mut u32 = &mut watched;
            *coerced
        };
        Diverges "`Drop` of `UnseenGuard`": {
            let mut count = n;
            { let _guard = UnseenGuard(&mut count); }
            count
        };
        NotAShader "when this `Guard` is dropped": {
            let mut log = 0;
            Guard { log: &mut log, digit: 1 }.digit as u32
        };
        NotAShader "when this `Guard` is dropped": {
            let mut log = 0;
            let guard = Guard { log: &mut log, digit: 1 };
            { let _moved = guard; }
            n
        };
        Diverges "how `Outer` clones": duplicate::<Option<Outer>>(&None).is_some() as u32;
        NotAShader "which `clone`s": [Generation(1), Generation(2)].clone()[0].0 as u32;
        NotAShader "which `clone`s": duplicate(&Some(&Generation(1))).is_some() as u32;
        Diverges "not the derived one": (Some(Lenient::Yes) == Some(Lenient::No)) as u32;
        NotAShader "add up or multiply": [Lenient::No].into_iter().sum::<u32>();
        NotAShader "evaluates first": {
            let mut list = [n, 0];
            accumulate(&mut list, |at| { *at = 1; 5 });
            list[0]
        };
    }
}
