use crate::rust::probe::PAIRS;
use typeshade::prelude::*;

#[test]
fn options() {
    agree!(
        PAIRS.map(|(a, b)| ((a % 2 == 0).then_some(a), (b > 1).then_some(b), b)),
        |a: Option<i32>, b: Option<i32>, n: i32| (n > 0).then_some(n),
        (n != 0).then(|| 12 / n),
        a.is_some(),
        a.is_none(),
        a.is_some_and(|x| x > n),
        a.is_none_or(|x| x > n),
        a.or(Some(1)).map(|x| x + 1).unwrap(),
        a.unwrap_or(n),
        a.unwrap_or_else(|| n * 2),
        a.map(|x| ivec2(x, n)),
        a.map_or(n, |x| x * 3),
        a.map_or_else(|| -n, |x| x * 3),
        a.and_then(|x| x.checked_div(n)),
        a.filter(|x| *x > n),
        a.or_else(|| b.map(|x| -x)),
        a.zip(b),
        a.as_ref().copied(),
    );
}

#[test]
fn slices() {
    agree!(
        PAIRS,
        |a: i32, b: i32| [a, b, 3].len(),
        [a, b, 3][(a & 3) as usize..].is_empty(),
        [a, b, 3].get(a as usize & 7).copied(),
        [a, b].first().copied(),
        [a, b].as_slice().last().copied(),
        [a, b, 3][..(a & 3) as usize].last().copied(),
        [a, b, 3].map(|x| x as f32 / 2.0),
        [a; 10].map(|x| x + b),
        {
            let mut all = [a, b, 3];
            all.swap(0, (a & 1) as usize + 1);
            all
        },
        {
            let mut all = [a, b, 3];
            all[1..].fill(a * b);
            all
        },
        {
            let mut all = [a, b, 3];
            all.iter_mut().for_each(|x| *x += a);
            all
        },
        ((0..3).contains(&a), (-1.0..=3.0).contains(&(a as f32))),
    );
}

#[test]
fn iterators() {
    agree!(
        PAIRS,
        |a: i32, b: i32| (a..b).sum::<i32>(),
        (1..=a.min(6)).product::<i32>(),
        [a, b, 3].into_iter().rev().fold(0, |sum, x| sum * 10 + x),
        [a, b, 3].iter().zip([4, 5]).map(|(x, y)| x * y).sum::<i32>(),
        (0..10).skip(a as usize & 15).take(3).sum::<i32>(),
        (0..10).step_by(3).enumerate().map(|(at, x)| at as i32 * x * a).sum::<i32>(),
        [a, b].iter().copied().any(|x| x > 4),
        [a, b].iter().cloned().all(|x| x > 0),
        [a, b].iter().map(|&x| Vec2::splat(x as f32)).sum::<Vec2>(),
        {
            let mut calls = 0;
            let found = (0..8).any(|x| {
                calls += 1;
                x == a
            });
            (found, calls)
        },
    );
}
