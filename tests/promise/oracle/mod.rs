//! An interpreter that shares no code with the compiler. A float is the range that WGSL's accuracy
//! allows it, and a value is a flat list of scalars.

pub mod operations;
mod range;

pub use range::Range;
use std::collections::HashMap;
use std::rc::Rc;

/// The number of a value or a variable, which no other in a program has.
pub type Name = usize;

pub type Compute = Rc<dyn Fn(&[&[Range]]) -> Vec<Range>>;

/// A run of the scalars of a value or a variable.
#[derive(Clone)]
pub struct Part {
    pub of: Name,
    pub start: usize,
    pub length: usize,
    /// Each index on the way, with its stride.
    pub indices: Vec<(Name, usize)>,
}

pub enum Step {
    Define(Name, Compute, Vec<Name>),
    Read(Name, Part),
    Write(Part, Name),
    /// Shows each scalar.
    Observe(Name),
    /// The result, the function, its values, and what its references are to.
    Call(Name, Rc<Function>, Vec<Name>, Vec<Part>),
    If(Name, Vec<Step>, Vec<Step>),
    /// The last arm is also the default.
    Switch(Name, Vec<(Vec<u32>, Vec<Step>)>),
    /// The body, and the continuing block.
    Loop(Vec<Step>, Vec<Step>),
    Break,
    Continue,
    Return(Name),
}

pub struct Function {
    pub params: Vec<Name>,
    pub references: Vec<Name>,
    pub body: Vec<Step>,
}

enum Stop {
    Break,
    Continue,
    Return(Name),
    /// Control flow depends on what WGSL leaves open, so all that follows is open too.
    Unknown,
}

#[derive(Default)]
pub struct Machine {
    pub values: HashMap<Name, Vec<Range>>,
    /// Each scalar that was shown, with the name of its value.
    pub observed: Vec<(Name, Range)>,
    /// What each reference parameter is to: a variable, and where in it.
    aliases: HashMap<Name, (Name, usize)>,
}

impl Machine {
    /// Returns whether it got to the end.
    pub fn run(&mut self, function: &Function) -> bool {
        !matches!(self.block(&function.body), Err(Stop::Unknown))
    }

    fn word(&self, name: Name) -> Result<u32, Stop> {
        operations::word(self.values[&name][0]).ok_or(Stop::Unknown)
    }

    fn locate(&self, part: &Part) -> Result<(Name, usize), Stop> {
        let (name, base) = self.aliases.get(&part.of).copied().unwrap_or((part.of, 0));
        let start =
            part.indices.iter().try_fold(base + part.start, |start, &(index, stride)| {
                Ok(start + self.word(index)? as usize * stride)
            })?;
        Ok((name, start))
    }

    fn block(&mut self, steps: &[Step]) -> Result<(), Stop> {
        steps.iter().try_for_each(|step| self.step(step))
    }

    fn step(&mut self, step: &Step) -> Result<(), Stop> {
        match step {
            Step::Define(name, compute, args) => {
                let value =
                    compute(&args.iter().map(|arg| &self.values[arg][..]).collect::<Vec<_>>());
                self.values.insert(*name, value);
            }
            Step::Read(name, part) => {
                let (of, start) = self.locate(part)?;
                self.values.insert(*name, self.values[&of][start..][..part.length].to_vec());
            }
            Step::Write(part, value) => {
                let ((of, start), value) = (self.locate(part)?, self.values[value].clone());
                self.values.get_mut(&of).unwrap()[start..][..part.length].copy_from_slice(&value);
            }
            Step::Observe(name) => {
                self.observed.extend(self.values[name].iter().map(|&range| (*name, range)))
            }
            Step::Call(result, function, values, references) => {
                function.params.iter().zip(values).for_each(|(&param, value)| {
                    _ = self.values.insert(param, self.values[value].clone())
                });
                for (&param, part) in function.references.iter().zip(references) {
                    self.aliases.insert(param, self.locate(part)?);
                }
                let Err(Stop::Return(value)) = self.block(&function.body) else {
                    return Err(Stop::Unknown);
                };
                self.values.insert(*result, self.values[&value].clone());
            }
            Step::If(condition, then, otherwise) => {
                self.block(if self.word(*condition)? == 1 { then } else { otherwise })?
            }
            Step::Switch(selector, arms) => {
                let selector = self.word(*selector)?;
                match self.block(
                    &arms.iter().find(|arm| arm.0.contains(&selector)).or(arms.last()).unwrap().1,
                ) {
                    Err(Stop::Break) => {}
                    other => other?,
                }
            }
            Step::Loop(body, continuing) => loop {
                match self
                    .block(body)
                    .or_else(|stop| if let Stop::Continue = stop { Ok(()) } else { Err(stop) })
                    .and_then(|()| self.block(continuing))
                {
                    Err(Stop::Break) => break,
                    other => other?,
                }
            },
            Step::Break => return Err(Stop::Break),
            Step::Continue => return Err(Stop::Continue),
            Step::Return(value) => return Err(Stop::Return(*value)),
        }
        Ok(())
    }
}
