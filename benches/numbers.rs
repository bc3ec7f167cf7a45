//! What 64 bits cost: `cargo bench --bench numbers -- [FILTER]`, where a name is like `hash/1M/Gles`.

mod support;

use pollster::block_on;
use support::{beside, time};
use typeshade::runner::Element;
use typeshade::{Error, prelude::*};

/// The same kernels for each width.
macro_rules! kernels {
    ($($width:ident: $word:ident $float:ident $odd:literal;)*) => {$(
        #[shader]
        mod $width {
            use typeshade::kernel;

            /// Eight rounds of a multiplication, a shift and an exclusive or.
            #[kernel]
            pub fn hash(i: usize, input: &[$word]) -> $word {
                let round = |word: $word, _| (word ^ word >> 15).wrapping_mul($odd);
                (0..8).fold(input[i], round)
            }

            #[kernel]
            pub fn divide(i: usize, input: &[$word]) -> $word {
                input[i].wrapping_mul($odd) / (input[i] | 1)
            }

            /// Eight multiplications and eight additions.
            #[kernel]
            pub fn polynomial(i: usize, input: &[$float]) -> $float {
                (0..8).fold(0.5, |sum, _| sum * input[i] + 0.25)
            }

            /// A square root and a division.
            #[kernel]
            pub fn root(i: usize, input: &[$float]) -> $float {
                input[i].sqrt() / (input[i] + 1.5)
            }

            /// A sine, a logarithm and a division.
            #[kernel]
            pub fn mercator(i: usize, input: &[$float]) -> $float {
                let sine = input[i].sin();
                ((1.0 + sine) / (1.0 - sine)).ln()
            }
        }
    )*};
}

kernels! {
    narrow: u32 f32 0x2c1b_3c6d;
    wide: u64 f64 0x9e37_79b9_7f4a_7c15;
}

const ROUTES: [Route; 4] = [Route::Compute, Route::Fragment, Route::Gles, Route::Cpu];

/// A kernel's launch, and the element of its input for a number between 0 and 1.
struct Form<T>(Launch<T>, fn(f64) -> T);

type Launch<T> = fn(&Runner, usize, &Buffer<T>) -> Result<Buffer<T>, Error>;

impl<T: Element> Form<T> {
    /// What times a launch on resident data, until it is done.
    fn timed<'a>(
        &'a self,
        runner: &'a Runner,
        count: usize,
    ) -> impl FnMut() -> std::time::Duration + 'a {
        let mut random = fastrand::Rng::with_seed(1);
        let input = Vec::from_iter((0..count).map(|_| self.1(random.f64())));
        let input = runner.upload(&input).unwrap();
        move || {
            time(|| {
                let output = self.0(runner, count, &input).unwrap();
                block_on(runner.finish()).unwrap();
                output
            })
        }
    }
}

struct Bench {
    criterion: criterion::Criterion,
    runners: [Runner; 4],
    rows: Vec<String>,
}

impl Bench {
    fn rows<W: Element, N: Element>(&mut self, name: &str, wide: Form<W>, narrow: Form<N>) {
        for (label, count) in [("1M", 1 << 20), ("16M", 1 << 24)] {
            let cells = self.runners.iter().map(|runner| {
                let id = format!("{name}/{label}/{:?}", runner.route());
                let sides = || Some((wide.timed(runner, count), narrow.timed(runner, count)));
                let [wide, narrow] = beside(&mut self.criterion, &id, sides)?;
                Some(format!("{:.2} ms, {:.1}", wide * 1e3, wide / narrow))
            });
            if let Some(cells) = cells.collect::<Option<Vec<_>>>() {
                self.rows.push(format!("| {name} | {label} | {} |", cells.join(" | ")));
            }
        }
    }
}

fn main() {
    let runners = ROUTES.map(|route| block_on(Runner::open(route)).unwrap());
    let mut bench = Bench { criterion: support::criterion(), runners, rows: Vec::new() };
    macro_rules! rows {
        ($($kernel:ident)*: $wide:expr, $narrow:expr) => {$(
            bench.rows(
                stringify!($kernel),
                Form(|runner, count, input| wide::$kernel::launch(runner, count, input), $wide),
                Form(|runner, count, input| narrow::$kernel::launch(runner, count, input), $narrow),
            );
        )*};
    }
    rows!(hash divide: |x| (x * 1e12) as u64, |x| (x * 1e6) as u32);
    rows!(polynomial root mercator: |x| x, |x| x as f32);
    println!("| Kernel | Elements | Compute | Fragment | Gles | Cpu |\n{}|", "| --- ".repeat(6));
    println!("{}", bench.rows.join("\n"));
}
