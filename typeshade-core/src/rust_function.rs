//! What the compiler knows of a Rust function, without knowing the front end that lowers it.

use crate::build::Builder;
use crate::data::{Packing, TypeOf};
use crate::diagnostic::problem;
use crate::ir::{Id, Type, Types};
use crate::{Diagnostic, Error};

/// One instance of a `#[kernel]`, from `NAME::definition()`.
#[derive(Clone, Copy)]
pub struct KernelFunction {
    /// Which function it is.
    pub name: FunctionName<'static>,
    /// Tells its code from another kernel's in this program. Instances of one function can share it.
    pub identity: usize,
    /// Its file, line and column.
    pub place: (&'static str, u32, u32),
    /// Builds a call of the function.
    pub lower: fn(&mut Builder, &[Id]) -> Id,
    /// Does [`check_32_bits`](Self::check_32_bits).
    pub width_check: fn(&Self) -> Result<(), Error>,
    /// The type of its index.
    pub index: TypeOf,
    /// The type of an element.
    pub result: TypeOf,
    /// That of a slice of them.
    pub elements: TypeOf,
    /// Its other parameters: the name, the type, and whether it is taken by reference.
    pub parameters: &'static [(&'static str, TypeOf, bool)],
}

impl KernelFunction {
    /// The most elements of a launch on a GPU. So `i + 1` and the like need only 32 bits.
    pub const MOST_ELEMENTS: u32 = 1 << 31;

    /// Builds a call of the function. Its index, the first argument, is a `u32` or a pair of them.
    pub fn call(&self, b: &mut Builder, arguments: &[Id]) -> Id {
        let mut arguments = arguments.to_vec();
        arguments[0] = self.bounded(b, arguments[0]);
        (self.lower)(b, &arguments)
    }

    /// How its output holds the elements, if they have 8 or 16 bits.
    pub fn packing(&self) -> Option<Packing> {
        let mut types = Types::default();
        let elements = (self.elements)(&mut types).ok()?;
        Packing::of(&types, elements)
    }

    /// The index as the function takes it.
    pub fn bounded(&self, b: &mut Builder, index: Id) -> Id {
        if b.type_with(self.index) != Type::U64 {
            return index;
        }
        let index = b.to_u64(index);
        let last = b.u64((Self::MOST_ELEMENTS - 1).into());
        b.at_most(index, last)
    }

    /// Fails with SD0015 if the function may give another result on a CPU whose `usize` has 32 bits.
    /// The answer is the same on every host.
    pub fn check_32_bits(&self) -> Result<(), Error> {
        (self.width_check)(self)
    }
}

/// The error for a function that needs a 64-bit CPU.
pub fn needs_64_bits(what: &str) -> Diagnostic {
    problem!(Diverges, "{what} may need all 64 bits of a `usize`, and this CPU has 32")
        .help("compute in `u32`, and write `as usize` last; or run it on a GPU route")
}

/// Tells one instance of an entry or a kernel from every other, in a build script too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FunctionName<'a> {
    /// The function's path, with its generic arguments.
    pub path: &'a str,
    /// A hash of its text and its line, which a build script sees alike under another path.
    pub fingerprint: u64,
}

impl FunctionName<'_> {
    /// Whether `compiled`, which may be a build script's name for a function, names this one.
    pub fn is(self, compiled: FunctionName) -> bool {
        if self.fingerprint != compiled.fingerprint {
            return false;
        }
        if self.path == compiled.path {
            return true;
        }
        let [own, compiled] = [self.path, compiled.path]
            .map(|path| path.split(['<', '>', ',', ';', ' ', '&', '(', ')', '[', ']']));
        let is_same = |(compiled, own): (&str, &str)| match compiled.split_once("::") {
            // Its modules differ by platform.
            Some(("glam", _)) => {
                own.starts_with("glam::") && own.rsplit(':').next() == compiled.rsplit(':').next()
            }
            // A file that both include is in another crate for each.
            Some((root, _)) if root.starts_with("build_script_") => {
                own.ends_with(&compiled[root.len()..])
            }
            _ => compiled == own,
        };
        compiled.clone().count() == own.clone().count() && compiled.zip(own).all(is_same)
    }

    /// Fails unless what was compiled of `compiled` can stand for this function.
    pub fn launch_from(self, compiled: FunctionName) -> Result<(), Error> {
        if self.is(compiled) {
            return Ok(());
        }
        let problem = problem!(Diverges, "`{}` is launched from another function", self.path);
        Err(problem.note(format!("it is given `{}`", compiled.path)).into())
    }
}
