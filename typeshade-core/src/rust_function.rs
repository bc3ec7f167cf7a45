//! What the compiler knows of a Rust function, without knowing the front end that lowers it.

use crate::build::Builder;
use crate::data::TypeOf;
use crate::diagnostic::problem;
use crate::ir::{Id, Type};
use crate::Error;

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
    /// The type of its index.
    pub index: TypeOf,
    /// The type of an element.
    pub result: TypeOf,
    /// Its other parameters: the name, the type, and whether it is taken by reference.
    pub parameters: &'static [(&'static str, TypeOf, bool)],
}

impl KernelFunction {
    /// The most elements of a launch on a GPU. So `i + 1` and the like need only 32 bits.
    pub const MOST_ELEMENTS: u32 = 1 << 31;

    /// Builds a call of the function. Its index, the first argument, is a `u32` or a pair of them.
    pub fn call(&self, b: &mut Builder, arguments: &[Id]) -> Id {
        let mut arguments = arguments.to_vec();
        if b.type_with(self.index) == Type::U64 {
            let index = b.to_u64(arguments[0]);
            let last = b.u64((Self::MOST_ELEMENTS - 1).into());
            arguments[0] = b.at_most(index, last);
        }
        (self.lower)(b, &arguments)
    }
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
