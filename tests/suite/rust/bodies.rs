//! Statements, patterns and control flow.

// These forms are written out on purpose.
#![allow(clippy::needless_late_init, clippy::mut_range_bound, clippy::manual_swap)]
#![allow(clippy::nonminimal_bool, clippy::unnecessary_cast)]

use super::probe::PAIRS;
use typeshade::prelude::*;

#[test]
fn blocks_and_branches() {
    agree!(
        PAIRS,
        |a: i32, b: i32| if a < b { a } else { b },
        if a < 0 {
            -1
        } else if a == b {
            0
        } else {
            a * b
        },
        {
            let x = {
                let y = a * 2;
                y + b
            };
            x - 1
        },
        {
            let later;
            if a > b {
                later = a;
            } else {
                later = -b;
            }
            later + 1
        },
        'found: {
            if a == 0 {
                break 'found 100;
            }
            if b < 0 {
                break 'found 200;
            }
            a + b
        },
        {
            debug_assert!(a < 100, "text and formatting stay on the CPU: {a}");
            debug_assert_ne!(a, 100);
            a
        },
        {
            let (mut x, mut y) = (a, b);
            (x, y) = (y, x + y);
            std::mem::swap(&mut x, &mut y);
            (x, y)
        },
        {
            let (mut x, mut y, z);
            (x, ..) = (a, b, 3);
            [.., y] = [x, 5, b];
            (x, .., (z, _)) = (x + y, 1, 2, (y * 2, 0));
            [y, _, ..] = [y - z, a];
            (x, y, z)
        },
        (a > 0 && b > 0 || a == b, !(a > 0) ^ (b > 0), (a > 0) & (b > 0) | (a == 0)),
        (a as f32 / 4.0, (a > b) as i32, a as u32),
        (7 as u32, 1.5 as i32, -2147483648),
        if cfg!(test) { a } else { b },
    );
}

#[test]
fn compound_assignment() {
    agree!(
        PAIRS,
        |a: i32, b: i32| {
            let mut x = a;
            x += b;
            x *= 3;
            x -= 1;
            x /= 2;
            x %= 7;
            x
        },
        {
            let mut x = a;
            x &= b;
            x |= 8;
            x ^= 3;
            x <<= 2;
            x >>= 1;
            x
        },
        {
            let mut v = ivec3(a, b, 1);
            v.x += 2;
            v[1] *= 3;
            v *= 2;
            v += IVec3::Z;
            v
        },
        {
            let mut grid = [[0; 3]; 2];
            grid[(a & 1) as usize][b.rem_euclid(3) as usize] += a;
            grid
        },
        {
            let mut m = Mat2::IDENTITY;
            m.x_axis.y = a as f32;
            *m.col_mut(1) += Vec2::ONE;
            m *= 2.0;
            m *= m;
            m
        },
        {
            let mut flag = a > 0;
            flag &= b > 0;
            flag |= a == 0;
            flag ^= true;
            flag
        },
    );
}

#[test]
fn destructuring() {
    #[derive(Clone, Copy, GpuType)]
    struct Span {
        from: i32,
        to: (i32, i32),
    }

    #[shader]
    fn width(Span { from, to: (to, _) }: Span, [scale, ..]: [i32; 3]) -> i32 {
        (to - from) * scale
    }

    agree!(
        PAIRS,
        |a: i32, b: i32| {
            let (x, (y, _), z) = (a, (b, 0), a + b);
            x * y + z
        },
        {
            let [first, .., last] = [a, 1, 2, b];
            first - last
        },
        {
            let Span { from: start, to } = Span { from: a, to: (b, 7) };
            start + to.0 * to.1
        },
        width(Span { from: a, to: (b, 0) }, [2, 0, 0]),
        {
            let IVec2 { x, y } = ivec2(a, b);
            x - y
        },
        {
            let &(x, y) = &(a, b);
            x - y
        },
        {
            let mut pair = (a, b);
            let (x, y) = &mut pair;
            *x += *y;
            pair
        },
        {
            let mut pair = (a, b);
            let (ref mut x, y) = pair;
            *x -= y;
            pair
        },
    );
}

#[test]
fn matching() {
    const LUCKY: i32 = 7;
    agree!(
        PAIRS,
        |a: i32, b: i32| match a {
            0 => 10,
            1 | 2 => 20,
            LUCKY => 30,
            -4 => 40,
            _ => b,
        },
        match a {
            i32::MIN..=-1 => 1,
            0..3 => 2,
            n @ 3..=5 => n * b,
            6.. => 4,
        },
        match (a, b) {
            (0, 0) => 0,
            (x, y) if x == y => 1,
            (x, 1 | 2) | (5, x) => x,
            (_, y) if y < 0 => 2,
            _ => 3,
        },
        match (a > 0, b > 0) {
            (true, true) => 1,
            (true, false) => 2,
            (false, _) => 3,
        },
        match [a, b] {
            [0, _] => 1,
            [_, 1] => 2,
            [x, y] => x * y,
        },
        match a as f32 {
            ..0.0 => 1,
            0.0 => 2,
            0.0..=2.5 => 3,
            _ => 4,
        },
        (matches!(a, 1..=3), matches!((a, b), (x, y) if x > y), matches!(a, 0 | LUCKY)),
        {
            let mut sum = 0;
            for i in 0..6 {
                match (a + i) & 3 {
                    0 => continue,
                    1 => sum += i,
                    2 if b < 0 => break,
                    _ => sum += 100,
                }
            }
            sum
        },
        {
            let mut sum = 0;
            for i in 0..6 {
                match (a + i) & 3 {
                    0 => continue,
                    1 => sum += i,
                    2 => break,
                    _ => sum += 100,
                }
                sum += 1;
            }
            sum
        },
        match a & 1 {
            0 => 5,
            1 => 6,
            _ => unreachable!(),
        },
    );
}

#[shader]
fn halved(n: i32) -> Option<i32> {
    if n % 2 == 0 { Some(n / 2) } else { None }
}

#[test]
fn options() {
    #[shader]
    fn both(a: i32, b: i32) -> Option<Vec2> {
        Some(vec2(halved(a)? as f32, halved(b + 1)? as f32))
    }

    #[shader]
    fn or_minus_one(a: i32) -> i32 {
        let Some(half) = halved(a) else { return -1 };
        half
    }

    #[shader]
    fn checked(a: i32) -> Result<f32, u32> {
        let positive: Result<i32, u32> = if a > 0 { Ok(a) } else { Err(a.unsigned_abs()) };
        Ok(positive? as f32 / 2.0)
    }

    agree!(
        PAIRS,
        |a: i32, b: i32| both(a, b),
        or_minus_one(a),
        if let Some(half) = halved(a) { half } else { b },
        if let Some(x) = halved(a)
            && x > 0
            && let Some(y) = halved(x)
        {
            y
        } else {
            -1
        },
        {
            let (mut n, mut steps) = (a * 8 + 128, 0);
            while let Some(half) = halved(n) {
                n = half;
                steps += 1;
            }
            steps
        },
        match (halved(a), halved(b)) {
            (Some(x), Some(y)) => x + y,
            (Some(x), None) | (None, Some(x)) => x,
            (None, None) => -9,
        },
        {
            let mut best = None;
            for x in [a, b] {
                if x > 1 {
                    best = Some(x);
                }
            }
            best
        },
        {
            let mut kept = halved(a);
            if let Some(x) = &mut kept {
                *x += 1;
            }
            kept
        },
        (halved(a) == halved(b), halved(a) != Some(0), Some(halved(a)) == Some(None)),
        match checked(a) {
            Ok(half) => half,
            Err(size) => -(size as f32),
        },
        (checked(a).is_ok(), checked(a).is_err(), checked(a).unwrap_or(9.0)),
        (checked(a).ok(), checked(a).err()),
    );
}

#[test]
fn loops() {
    agree!(
        PAIRS,
        |a: i32, b: i32| {
            let (mut n, mut steps) = (a.abs() + 1, 0);
            while n != 1 {
                n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
                steps += 1;
            }
            steps
        },
        {
            let mut n = a;
            loop {
                n += 3;
                if n > 10 {
                    break n * 2;
                }
            }
        },
        {
            let mut sum = 0;
            for i in a..b {
                sum += i;
            }
            sum
        },
        {
            let mut sum = 0;
            for i in a..=b {
                sum = sum * 2 + i;
            }
            sum
        },
        {
            let mut sum = 0;
            for i in (a..b).rev() {
                sum = sum * 2 + i;
            }
            sum
        },
        {
            let mut sum = 0;
            for i in (a..=b).rev().step_by(2) {
                sum = sum * 3 + i;
            }
            sum
        },
        {
            let mut sum = 0;
            for i in (a..b + 5).step_by(3).rev() {
                sum = sum * 3 + i;
            }
            sum
        },
        {
            let mut sum = 0;
            for i in (0..10).step_by(a.unsigned_abs() as usize + 1) {
                sum += i;
            }
            sum
        },
        {
            let mut count = 0;
            for _ in i32::MAX - (a & 3)..=i32::MAX {
                count += 1;
            }
            count
        },
        {
            let (mut end, mut count) = (a, 0);
            for _ in 0..end {
                end += 1;
                count += 1;
            }
            (end, count)
        },
        {
            let mut count = 0;
            for mut i in 0..a {
                i += 5;
                count += i;
            }
            count
        },
        {
            let mut found = 0;
            for i in 0.. {
                if i * i > a {
                    found = i;
                    break;
                }
            }
            found
        },
    );
}

#[test]
fn labels() {
    agree!(
        PAIRS,
        |a: i32, b: i32| {
            let mut sum = 0;
            'rows: for y in 0..4 {
                for x in 0..4 {
                    if x == a {
                        continue 'rows;
                    }
                    if x + y == b {
                        break 'rows;
                    }
                    sum += x * y + 1;
                }
                sum += 100;
            }
            sum
        },
        {
            let mut n = 0;
            'outer: loop {
                'inner: while n < 50 {
                    for k in 0..3 {
                        n += 1;
                        match (n + a) & 7 {
                            0 => continue 'inner,
                            3 if k == 2 => break 'outer n * b,
                            5 => break 'inner,
                            _ => {}
                        }
                    }
                }
                if n >= 50 {
                    break -1;
                }
                n += 2;
            }
        },
    );
}

#[test]
fn arrays_and_slices() {
    #[shader]
    fn weighted(values: &[i32]) -> i32 {
        let mut sum = 0;
        for (at, value) in values.iter().enumerate() {
            sum += at as i32 * value;
        }
        sum + values.len() as i32
    }

    #[shader]
    fn double(values: &mut [i32]) {
        for value in values {
            *value *= 2;
        }
    }

    agree!(
        PAIRS,
        |a: i32, b: i32| (weighted(&[a, b, 3]), weighted(&[b; 12]), weighted(&[a, b, 3, 4][1..3])),
        {
            let mut all = [a, b, 3, 4];
            double(&mut all);
            double(&mut all[2..]);
            double(&mut all[..=0]);
            all
        },
        {
            let mut sum = 0;
            for x in [a, b, 5] {
                sum = sum * 2 + x;
            }
            sum
        },
        {
            let (all, mut sum) = ([a, b, 5], 0);
            for &x in all.iter().rev() {
                sum = sum * 2 + x;
            }
            for x in &all {
                sum += *x;
            }
            sum
        },
        {
            let mut all = [a, b, 5];
            for (at, x) in all.iter_mut().enumerate() {
                *x += at as i32;
            }
            all
        },
        {
            let mut all = [a, b, 5];
            all[0] = all[(a & 1) as usize + 1];
            let copy = all;
            all[1] = 0;
            (all, copy)
        },
        std::array::from_fn::<i32, 12, _>(|at| at as i32 * a),
        ([a, b] == [b, a], (a, 1.0_f32) != (b, 1.0)),
    );
}

#[test]
fn references() {
    #[shader]
    fn exchange<T: Copy>(a: &mut T, b: &mut T) {
        let kept = *a;
        *a = *b;
        *b = kept;
    }

    #[shader]
    fn larger<'a>(a: &'a i32, b: &'a i32) -> &'a i32 {
        if *a > *b { a } else { b }
    }

    #[shader]
    fn second(all: &mut [i32; 3]) -> &mut i32 {
        &mut all[1]
    }

    agree!(
        PAIRS,
        |a: i32, b: i32| {
            let (mut x, mut y) = (a, b);
            exchange(&mut x, &mut y);
            (x, y)
        },
        {
            let mut pair = (a, b);
            exchange(&mut pair.0, &mut pair.1);
            pair
        },
        {
            let mut v = ivec2(a, b);
            exchange(&mut v.x, &mut v.y);
            v
        },
        {
            let (mut all, mut at) = ([1, 2, 3], (a & 1) as usize);
            let cell = &mut all[at];
            at = 2;
            *cell = b;
            (all, at)
        },
        *larger(&a, &b),
        {
            let mut all = [a, b, 0];
            *second(&mut all) += 5;
            all
        },
        {
            let (x, y) = (&a, &b);
            x + y * 2 - *x
        },
    );
}
