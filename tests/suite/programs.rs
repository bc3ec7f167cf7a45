//! Random programs, full of side effects and jumps, against an interpreter. They test what inlining
//! and pruning may and may not move.

use crate::rig::*;
use fastrand::Rng;
use typeshade::builder::*;
use typeshade::ir::BinaryOp;

const CELLS: usize = 4;

/// Each step that has a value adds it to a list; operands are positions in that list.
enum Step {
    Constant(i32),
    Binary(BinaryOp, usize, usize),
    /// `a < b && c < d`, or with `||`, as 0 or 1.
    Logic(bool, [usize; 4]),
    /// The second value if the first is odd, and otherwise the third.
    Select([usize; 3]),
    Name(usize),
    Load(Cell),
    Store(Cell, usize),
    /// A call that adds a value to a cell and yields the old one.
    Exchange(Cell, usize),
    /// A call that reads the private variable.
    Peek,
    If(usize, Vec<Step>, Vec<Step>),
    Switch(usize, [Vec<Step>; 3]),
    /// Up to three passes of a body, with more to do between them.
    Loop(usize, Vec<Step>, Vec<Step>),
    Jump(Jump),
}

#[derive(Clone, Copy)]
enum Cell {
    Local,
    Private,
    /// An element of an array, by a value.
    Element(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Break,
    Continue,
    Return,
}

fn generate(random: &mut Rng, mut values: usize, depth: u32, jumps: &[Jump]) -> Vec<Step> {
    use BinaryOp::*;
    let mut steps = Vec::new();
    for _ in 0..random.u32(1..6 + depth * 5) {
        let mut pick = || {
            values - 1 - random.usize(..values).min(random.usize(..values)).min(random.usize(..6))
        };
        let [a, b, c, d] = [pick(), pick(), pick(), pick()];
        let cell = [Cell::Local, Cell::Private, Cell::Element(b)][random.usize(..3)];
        let block = |random: &mut Rng, more: &[Jump]| {
            generate(random, values, depth - 1, &[jumps, more].concat())
        };
        let step = match random.u32(..if depth == 0 { 17 } else { 21 }) {
            0 => Step::Constant(random.choice([0, 1, 2, -1, 33, i32::MIN]).unwrap()),
            1..4 => Step::Binary(
                random.choice([Add, Subtract, Multiply, Divide, Remainder, And, Or, Xor]).unwrap(),
                a,
                b,
            ),
            4 => Step::Logic(random.bool(), [a, b, c, d]),
            5 => Step::Select([a, b, c]),
            6 => Step::Name(a),
            7..10 => Step::Load(cell),
            10..13 => Step::Store(cell, a),
            13 | 14 => Step::Exchange(cell, a),
            16 if depth < 3 && !jumps.is_empty() => Step::Jump(*random.choice(jumps).unwrap()),
            15 | 16 => Step::Peek,
            17 | 18 => Step::If(a, block(random, &[]), block(random, &[])),
            19 => Step::Switch(a, std::array::from_fn(|_| block(random, &[Jump::Break]))),
            _ => {
                let between =
                    if random.bool() { generate(random, values, 0, &[]) } else { Vec::new() };
                Step::Loop(a, block(random, &[Jump::Break, Jump::Continue]), between)
            }
        };
        values += usize::from(!matches!(
            step,
            Step::Store(..) | Step::If(..) | Step::Switch(..) | Step::Loop(..) | Step::Jump(_)
        ));
        steps.push(step);
    }
    steps
}

/// The array, then the local and the private variable.
#[derive(Default)]
struct Interpreter([i32; CELLS + 2]);

impl Interpreter {
    fn cell(&mut self, cell: Cell, values: &[i32]) -> &mut i32 {
        &mut self.0[match cell {
            Cell::Element(at) => (values[at] & 3) as usize,
            Cell::Local => CELLS,
            Cell::Private => CELLS + 1,
        }]
    }

    fn run(&mut self, steps: &[Step], outer: &[i32]) -> Result<(), Jump> {
        let mut v = outer.to_vec();
        for step in steps {
            let value = match *step {
                Step::Constant(value) => value,
                Step::Binary(op, a, b) => match op {
                    BinaryOp::Add => v[a].wrapping_add(v[b]),
                    BinaryOp::Subtract => v[a].wrapping_sub(v[b]),
                    BinaryOp::Multiply => v[a].wrapping_mul(v[b]),
                    BinaryOp::Divide => v[a].checked_div(v[b]).unwrap_or(v[a]),
                    BinaryOp::Remainder => v[a].checked_rem(v[b]).unwrap_or(0),
                    BinaryOp::And => v[a] & v[b],
                    BinaryOp::Or => v[a] | v[b],
                    _ => v[a] ^ v[b],
                },
                Step::Logic(true, [a, b, c, d]) => (v[a] < v[b] && v[c] < v[d]).into(),
                Step::Logic(false, [a, b, c, d]) => (v[a] < v[b] || v[c] < v[d]).into(),
                Step::Select([a, b, c]) => v[if v[a] & 1 == 1 { b } else { c }],
                Step::Name(a) => v[a],
                Step::Load(cell) => *self.cell(cell, &v),
                Step::Peek => *self.cell(Cell::Private, &v),
                Step::Exchange(cell, a) => {
                    let cell = self.cell(cell, &v);
                    std::mem::replace(cell, cell.wrapping_add(v[a]).wrapping_add(1))
                }
                _ => {
                    self.statement(step, &v)?;
                    continue;
                }
            };
            v.push(value);
        }
        Ok(())
    }

    fn statement(&mut self, step: &Step, v: &[i32]) -> Result<(), Jump> {
        let caught = |result, jump| if result == Err(jump) { Ok(()) } else { result };
        match step {
            Step::Store(cell, a) => *self.cell(*cell, v) = v[*a],
            Step::If(a, then, otherwise) => {
                self.run(if v[*a] & 1 == 1 { then } else { otherwise }, v)?
            }
            Step::Switch(a, arms) => {
                caught(self.run(&arms[[0, 1, 1, 2][(v[*a] & 3) as usize]], v), Jump::Break)?
            }
            Step::Loop(a, body, between) => {
                let passes = (0..v[*a] & 3).try_for_each(|_| {
                    caught(self.run(body, v), Jump::Continue)?;
                    self.run(between, v)
                });
                caught(passes, Jump::Break)?;
            }
            Step::Jump(jump) => return Err(*jump),
            _ => unreachable!(),
        }
        Ok(())
    }
}

struct Shader {
    array: Mut<[i32; CELLS]>,
    local: Mut<i32>,
    private: Mut<i32>,
    exchange: Function<(Mut<i32>, Expr<i32>), Expr<i32>>,
    peek: Function<(), Expr<i32>>,
}

impl Shader {
    fn build(&self, steps: &[Step], outer: &[Expr<i32>]) {
        let mut values = outer.to_vec();
        for step in steps {
            let v = &values;
            let cell = |cell| match cell {
                Cell::Element(at) => self.array.at(v[at] & 3),
                Cell::Local => self.local,
                Cell::Private => self.private,
            };
            let is_odd = |a: usize| (v[a] & 1).eq(1);
            let mut value = None;
            match *step {
                Step::Constant(constant) => value = Some(constant.into()),
                Step::Binary(op, a, b) => value = Some(v[a].erase().binary(op, v[b]).downcast()),
                Step::Logic(true, [a, b, c, d]) => {
                    value = Some((v[a].lt(v[b]) & v[c].lt(v[d])).cast::<i32>())
                }
                Step::Logic(false, [a, b, c, d]) => {
                    value = Some((v[a].lt(v[b]) | v[c].lt(v[d])).cast::<i32>())
                }
                Step::Select([a, b, c]) => value = Some(is_odd(a).select(v[b], v[c])),
                Step::Name(a) => value = Some(v[a].named("named")),
                Step::Load(from) => value = Some(cell(from).get()),
                Step::Peek => value = Some(self.peek.call()),
                Step::Exchange(with, a) => value = Some(self.exchange.call(cell(with), v[a])),
                Step::Store(to, a) => cell(to).set(v[a]),
                Step::If(a, ref then, ref otherwise) => {
                    if_else(is_odd(a), || self.build(then, v), || self.build(otherwise, v))
                }
                Step::Switch(a, [ref zero, ref middle, ref rest]) => {
                    let arms = switch(v[a] & 3).case([0], || self.build(zero, v));
                    arms.case([1, 2], || self.build(middle, v)).default(|| self.build(rest, v));
                }
                Step::Loop(a, ref body, ref between) => {
                    let pass = var("pass", 0);
                    let step = || {
                        self.build(between, v);
                        pass.update(|pass| pass + 1);
                    };
                    for_(|| pass.get().lt(v[a] & 3), step, || self.build(body, v));
                }
                Step::Jump(Jump::Break) => break_(),
                Step::Jump(Jump::Continue) => continue_(),
                Step::Jump(Jump::Return) => return_(()),
            }
            values.extend(value);
        }
    }
}

#[test]
fn random_programs_agree_with_an_interpreter() {
    for seed in seeds(40) {
        let steps = generate(&mut Rng::with_seed(seed), 2, 3, &[Jump::Return]);
        let mut m = kernel_builder();
        let private = m.private("private", 0);
        let peek = m.function("peek", [], || private.get());
        let exchange =
            m.function("exchange", ["cell", "more"], |cell: Mut<i32>, more: Expr<i32>| {
                let old = cell.get();
                cell.set(old + more + 1);
                old
            });
        let program = m.function(
            "program",
            ["array", "local", "x"],
            |array: Mut<[i32; CELLS]>, local: Mut<i32>, x: Expr<i32>| {
                Shader { array, local, private, exchange, peek }
                    .build(&steps, &[x, x * 7919 - 20_000]);
            },
        );
        let module = kernel(m, |index| {
            let (array, local) = (var_zeroed("array"), var("local", 0));
            program.call(array, local, index.cast::<i32>());
            let cells = (0..CELLS as i32).map(|at| array.at(at)).chain([local, private]);
            cells.fold(Expr::from(0), |hash, cell| hash * 31 + cell).cast::<u32>()
        });
        let expected = (0..32).map(|x| {
            let mut interpreter = Interpreter::default();
            _ = interpreter.run(&steps, &[x, x * 7919 - 20_000]);
            interpreter
                .0
                .iter()
                .fold(0_u32, |hash, &cell| hash.wrapping_mul(31).wrapping_add(cell as u32))
        });
        assert_everywhere(&module, &Inputs::new(), &expected.collect::<Vec<_>>());
    }
}
