//! Iterators as state that code comes back to, and ranges at the ends of their types.
#![allow(clippy::into_iter_on_ref, clippy::manual_next_back)]

use typeshade::prelude::*;

const LISTS: [([u32; 5], usize); 4] =
    [([1, 2, 3, 4, 5], 2), ([5, 4, 2, 2, 9], 0), ([7, 7, 1, 8, 2], 3), ([2, 6, 0, 3, 3], 7)];

/// A number that depends on each item and on their order.
#[shader]
fn digits(items: impl Iterator<Item = u32>) -> u32 {
    items.fold(1_u32, |so_far, item| so_far.wrapping_mul(31).wrapping_add(item))
}

#[shader]
fn header(items: &mut impl Iterator<Item = u32>) -> u32 {
    items.take(2).sum()
}

#[test]
#[allow(clippy::while_let_on_iterator)]
fn an_iterator_goes_on_from_where_it_was_left() {
    agree!(
        LISTS,
        |list: [u32; 5], n: usize| {
            let mut items = list.iter();
            for item in &mut items {
                if *item == 2 {
                    break;
                }
            }
            (items.len(), items.count())
        },
        {
            let mut items = list.iter().copied();
            (header(&mut items), header(&mut items), digits(items))
        },
        {
            let mut items = list.iter();
            (0..3_u32).filter(|_| items.any(|&item| item > 3)).count()
        },
        {
            let mut pair = (list.iter(), 0_u32);
            (pair.0.any(|&item| item == 2), pair.0.position(|&item| item > 2), pair.0.count())
        },
        {
            let mut items = list.into_iter().enumerate().filter(|(_, item)| item % 2 == 0);
            (items.next(), items.next(), items.next())
        },
        {
            let mut items = list.into_iter();
            (digits(items.by_ref().take_while(|&item| item != 2)), digits(items))
        },
        {
            let mut items = list.into_iter().take_while(|&item| item != 2);
            (items.find(|&item| item > 4), items.next(), items.next())
        },
        {
            let mut items = list.into_iter();
            (digits(items.by_ref().rev().take(n)), digits(items.clone()), digits(items.rev()))
        },
        {
            let mut items = list.into_iter();
            (digits((0..n as u32).zip(&mut items).map(|(a, b)| a + b)), digits(items))
        },
        {
            let mut items = list.into_iter();
            (digits(items.by_ref().skip(n).step_by(2).take(1)), digits(items))
        },
        {
            let mut range = 1..n + 3;
            let mut sum = 0;
            while let Some(at) = range.next() {
                sum += at * range.start;
            }
            (sum, range.contains(&1), range.end)
        },
    );
}

#[test]
fn adapters_run_their_closures_as_often_as_rust_does() {
    agree!(
        LISTS,
        |list: [u32; 5], n: usize| {
            let mut calls = 0;
            let mut count = |item: u32| {
                calls += 1;
                item + calls
            };
            let taken = digits(list.into_iter().map(&mut count).take(n));
            let skipped = digits(list.into_iter().map(&mut count).skip(n).step_by(2));
            (taken, skipped, (digits(list.into_iter().map(&mut count).rev()), calls))
        },
        {
            let mut changed = list;
            let count = changed.iter_mut().map(|item| std::mem::replace(item, 0)).skip(n).count();
            (count, changed)
        },
        {
            let mut changed = list;
            for item in (&mut changed).into_iter().skip(n) {
                *item += 10;
            }
            changed
        },
        digits(list.into_iter().filter(|item| item % 2 == 1).rev()),
        digits(list.into_iter().filter(|&item| item > 1).skip(1).take(n)),
        digits(list.into_iter().filter(|&item| item > 1).zip(list).map(|(a, b)| a * b)),
    );
}

#[shader]
fn call_twice(mut step: impl FnMut() -> u32 + Copy) -> u32 {
    let mut other = step;
    step() * 100 + other()
}

#[test]
fn a_copy_of_a_closure_has_its_own_state() {
    agree!([(3_u32,)], |start: u32| {
        let mut count = start;
        let mut next = move || {
            count += 1;
            count
        };
        (next(), call_twice(next), next())
    });
}

#[test]
fn a_range_ends_where_rust_s_does() {
    agree!(
        [(0, u32::MAX), (u32::MAX - 2, u32::MAX), (5, 4), (4, 4)],
        |low: u32, high: u32| (low..=high).find(|k| k.wrapping_mul(*k) >= 9),
        (digits((low..=high).take(4)), digits((low..=high).rev().take(4))),
        digits([1, 2, 3].into_iter().zip(low..=high).map(|(a, b)| a ^ b)),
        ((low..=high).count() >> 16, (low..=high).skip(1).count() >> 16),
        digits((low..high).step_by(1 << 24)),
        digits((high.saturating_sub(5000)..high).step_by(1000)),
        {
            let (low, high) = ((low ^ 1 << 31) as i32, (high ^ 1 << 31) as i32);
            (digits((low..=high).take(3).map(|k| k as u32)), (low..high).rev().next())
        },
    );
}

#[kernel]
fn chunks(i: usize, values: &[u32]) -> u32 {
    values[i * 4..(i * 4 + 4).min(values.len())].iter().sum()
}

/// Rust panics there, so any result will do, but there must be one.
#[test]
fn a_slice_that_starts_past_its_end_is_empty() {
    for route in [Route::Compute, Route::Fragment, Route::Gles] {
        let runner = pollster::block_on(Runner::open(route)).unwrap();
        let sums = pollster::block_on(chunks::launch(&runner, 3, &[1; 6]).unwrap().read());
        assert_eq!(sums.unwrap(), [4, 2, 0]);
    }
}

#[test]
fn what_rust_leaves_open_is_refused() {
    refused! { |n|
        NotAShader "reverse `take`": {
            let mut sum = 0;
            let sums = (0..n).map(|k| { sum += k; sum });
            digits(sums.take(2).rev())
        };
        NotAShader "borrowed or that writes": {
            let mut sum = 0;
            (0..n).map(|k| { sum += k; sum }).zip(0..2).count() as u32
        };
        NotAShader "borrowed or that writes": {
            let mut items = 0..n;
            items.by_ref().zip(0..2).count() as u32
        };
        NotAShader "`take` after `skip`": {
            let mut sum = 0;
            (0..n).map(|k| { sum += k; sum }).skip(9).take(2).sum()
        };
        NotAShader "`zip` with an iterator that filters": {
            (0..n).zip((0..n).filter(|k| k % 2 == 0)).count() as u32
        };
    }
}

/// NVIDIA's GL counts the passes of these wrongly, unless the text keeps it from counting.
#[test]
fn an_inner_loop_goes_on_with_its_counter() {
    agree!(
        LISTS,
        |list: [u32; 5], n: usize| {
            let mut at = 0_u32;
            let mut found = 0_u32;
            for _ in 0..3 {
                while at < 5 {
                    let item = list[at as usize];
                    at += 1;
                    if item > 3 {
                        found += 1;
                        break;
                    }
                }
            }
            (found, at)
        },
        (0..u32::MAX).find(|k| k * k > list[0]),
        {
            let mut k = i32::MIN;
            while k < 5 {
                if k == i32::MIN + list[1] as i32 {
                    break;
                }
                k += 1;
            }
            k
        },
    );
}
