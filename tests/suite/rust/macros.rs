//! Macros, `#[cfg]`, assertions and `unsafe` in a body.

use super::probe::PAIRS;
use typeshade::prelude::*;

#[shader]
fn twice(x: i32) -> i32 {
    2 * x
}

#[shader]
macro_rules! sum {
    () => { 0 };
    ($first:expr $(, $rest:expr)* $(,)?) => { $first + sum!($($rest),*) };
}

#[shader]
macro_rules! swap {
    ($a:ident, $b:ident) => {
        let held = $a;
        $a = $b;
        $b = held;
    };
}

/// Each level has a `value` of its own.
#[shader]
macro_rules! nested {
    ($outer:expr;) => { $outer };
    ($outer:expr; $digit:tt $($rest:tt)*) => {{
        let value = $digit;
        nested!($outer * 10 + value; $($rest)*)
    }};
}

#[shader]
macro_rules! by_form {
    (double $x:expr) => { $crate::rust::macros::twice($x) };
    ($a:ident => $type:ty) => { $a as $type as i32 };
    ($x:literal) => { -$x };
    ($name:ident) => { twice($name) + 1 };
    ([$([$($x:expr),+]);*]) => { 0 $(+ 1 $(* $x)+)* };
    ($x:expr, is $pattern:pat) => { matches!($x, $pattern) as i32 };
    ($x:expr) => { $x * 3 };
}

/// A fragment that is passed on stays an expression, and so skips the rule for names.
#[shader]
macro_rules! passed_on {
    ($x:expr) => {
        by_form!($x)
    };
}

#[shader]
macro_rules! first_over {
    ($limit:expr, $each:block) => {
        'search: {
            for i in 0..20 {
                $each;
                if i * i > $limit {
                    break 'search i;
                }
            }
            -1
        }
    };
}

#[test]
fn the_rules_of_a_macro_are_followed() {
    agree!(
        PAIRS,
        |a: i32, b: i32| sum!(a, b, 3,) * 2,
        a.max(sum!()),
        [by_form!(double a + b), by_form!(a => u8), by_form!(7), by_form!(a), by_form!(a - b)],
        [by_form!([[a, b + 1]; [2]]), by_form!(a, is 1 | 5..=7), passed_on!(a), passed_on!(4)],
    );
}

#[test]
#[allow(clippy::manual_swap)]
fn a_macro_keeps_its_variables_and_labels_apart() {
    agree!(
        PAIRS,
        |a: i32, b: i32| {
            let (mut held, mut other) = (a, b);
            swap!(held, other);
            (held, other)
        },
        {
            let value = a;
            nested!(value; 1 2 3)
        },
        {
            let i = b;
            'search: {
                1 + first_over!(i, {
                    if a == 3 {
                        break 'search 100;
                    }
                })
            }
        },
    );
}

#[shader]
fn with_its_own_macros(a: i32, b: i32) -> [i32; 3] {
    let mut total = a;
    macro_rules! add {
        ($amount:expr) => {
            total += $amount * b
        };
    }
    macro_rules! declare {
        ($($name:ident = $value:expr),*) => { $(let $name = $value;)* };
    }
    const LENGTH: usize = sum!(1, 2);
    add!(1 + 2);
    declare!(x = total, y = x + 1);
    'rows: for row in 0..4 {
        macro_rules! stop_at {
            ($row:expr) => {
                if row == $row {
                    break 'rows;
                }
            };
        }
        for _ in 0..2 {
            stop_at!(a);
            add!(row);
        }
    }
    let all: [i32; LENGTH] = [total, x, y];
    all
}

#[test]
fn a_body_defines_macros() {
    agree!(PAIRS, |a: i32, b: i32| with_its_own_macros(a, b));
}

#[derive(Clone, Copy, GpuType)]
struct Configured {
    always: i32,
    #[cfg(target_arch = "avr")]
    never: i32,
}

#[shader]
impl Configured {
    fn new(a: i32) -> Self {
        #[cfg(target_arch = "avr")]
        let a = not_here(a);
        #[cfg(not(target_arch = "avr"))]
        let a = a + 1;
        Self {
            always: sum!(a, 1),
            #[cfg(target_arch = "avr")]
            never: a,
        }
    }

    fn value(self) -> i32 {
        let Self {
            always,
            #[cfg(target_arch = "avr")]
            never,
        } = self;
        let list = [
            always,
            #[cfg(not(test))]
            1,
            5,
        ];
        #[cfg(test)]
        {
            match always {
                #[cfg(not(test))]
                3 => 0,
                3 => list[1],
                _ => list[0],
            }
        }
        #[cfg(not(test))]
        {
            not_here()
        }
    }
}

#[test]
fn cfg_removes_from_the_gpu_what_it_does_from_the_cpu() {
    agree!(PAIRS, |a: i32, b: i32| Configured::new(a).value());
}

#[shader]
fn bump(count: &mut i32) -> i32 {
    *count += 1;
    *count
}

#[shader]
fn fail() -> ! {
    panic!("the inputs are small")
}

#[test]
fn assertions_and_panics_compile_and_their_conditions_run() {
    agree!(
        PAIRS,
        |a: i32, b: i32| {
            let mut count = a;
            assert!(bump(&mut count) > -100, "{count} is too small");
            assert_eq!(bump(&mut count), a + 2);
            assert_ne!(a, 100, "not {}", 100);
            count
        },
        match a {
            ..100 => b,
            100 => todo!(),
            101 => unimplemented!("later"),
            102 => fail(),
            _ => panic!("{a} is too large"),
        },
    );
}

#[allow(unsafe_code, clippy::missing_transmute_annotations, unnecessary_transmutes)]
mod unchecked {
    use super::*;
    use std::mem::{size_of, transmute};

    #[shader]
    unsafe fn at<T: Copy>(values: &[T], index: usize) -> T {
        unsafe { *values.get_unchecked(index) }
    }

    #[shader]
    impl Configured {
        unsafe fn as_float(self) -> f32 {
            unsafe { transmute(self.always.unsigned_abs() | 0x4000_0000) }
        }
    }

    #[test]
    fn unsafe_code_runs_where_it_has_a_meaning() {
        agree!(
            PAIRS,
            |a: i32, b: i32| unsafe { at(&[a, b, 3], (a & 1) as usize) },
            unsafe { Configured::new(a).as_float() + Configured::as_float(Configured::new(b)) },
            unsafe { transmute::<[i32; 2], u64>([a, b]) },
            unsafe { std::mem::transmute::<i32, [u8; 4]>(a * 1000) },
            {
                let mut values = [0; 3];
                unsafe { *values.get_unchecked_mut((b & 1) as usize) = a };
                values
            },
            unsafe { a.checked_add(b).unwrap_unchecked() },
            match a {
                ..100 => 1,
                _ => unsafe { std::hint::unreachable_unchecked() },
            },
            [size_of::<Vec3>(), core::mem::size_of::<(u8, f64)>(), align_of::<u16>()],
        );
    }

    #[test]
    fn a_raw_pointer_is_refused() {
        refused! { |n|
            NotAShader "raw pointer": {
                let pointer: *const u32 = &n;
                unsafe { *pointer }
            };
        }
    }
}
