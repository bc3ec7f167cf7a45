//! A module's declarations.

use super::literals;
use super::session::{self, Node, Owner, locate};
use super::*;
use crate::build::Builder;
use crate::data::{
    ComparisonSampler, Contents, Describe, GpuType, Sampler, ScalarType, Shape, Texture,
};
use crate::diagnostic::problem;
use crate::ir::{Extent, Handle, Id, Slot, Space, Stage, Type};
use crate::{Enable, Error, Module};

/// Builds a [`Module`]. A slot is written `(group, binding)`.
///
/// Declarations never fail: [`finish`](Self::finish) reports every mistake at once. What no entry
/// reaches is left out of the module.
pub struct ModuleBuilder {
    builder: Builder,
    owner: Owner,
}

impl Default for ModuleBuilder {
    fn default() -> Self {
        Self::new()
    }
}

/// One dimension of a workgroup, or the length of a workgroup array: a `u32`, or an override.
#[derive(Clone, Copy, Debug)]
pub struct Count(Result<u32, Node>);

impl From<u32> for Count {
    fn from(count: u32) -> Self {
        Self(Ok(count))
    }
}

impl From<Expr<u32>> for Count {
    fn from(count: Expr<u32>) -> Self {
        Self(Err(count.0))
    }
}

/// The size of a workgroup: one [`Count`], or an array of up to three.
#[derive(Clone, Copy, Debug)]
pub struct WorkgroupSize([Count; 3]);

impl<C: Into<Count>> From<C> for WorkgroupSize {
    fn from(x: C) -> Self {
        Self([x.into(), 1.into(), 1.into()])
    }
}

impl<C: Into<Count>> From<[C; 2]> for WorkgroupSize {
    fn from([x, y]: [C; 2]) -> Self {
        Self([x.into(), y.into(), 1.into()])
    }
}

impl<C: Into<Count>> From<[C; 3]> for WorkgroupSize {
    fn from(size: [C; 3]) -> Self {
        Self(size.map(Into::into))
    }
}

impl ModuleBuilder {
    /// Starts an empty module.
    pub fn new() -> Self {
        // What strayed before now is no mistake of this module's.
        session::take_stray();
        Self { builder: Builder::new(), owner: Owner::new() }
    }

    /// Checks the module as a whole, and returns it or every mistake made since [`new`](Self::new).
    pub fn finish(mut self) -> Result<Module, Error> {
        session::take_stray().into_iter().for_each(|problem| self.builder.report(problem));
        self.builder.finish()
    }

    /// Declares a capability that the module's shape may not show.
    #[track_caller]
    pub fn enable(&mut self, capability: Enable) {
        locate(&mut self.builder).enable(capability);
    }

    /// Sets how many views one draw renders, which enables `multiview`.
    #[track_caller]
    pub fn views(&mut self, count: u32) {
        locate(&mut self.builder).views(count);
    }

    /// Declares a named constant.
    #[track_caller]
    pub fn constant<T: GpuType>(&mut self, name: &str, value: T) -> Expr<T> {
        let (ty, words) = literals::of(locate(&mut self.builder), &value);
        Expr::new(Node::Constant(self.owner, self.builder.add_constant(name, ty, words)))
    }

    /// Declares a scalar that the host may set when it makes a pipeline, and must if it has no
    /// default.
    #[track_caller]
    pub fn override_<T: ScalarType>(&mut self, name: &str, default: Option<T>) -> Expr<T> {
        let words = default.map(|default| default.to_words());
        let default =
            words.map(|words| |b: &mut Builder| b.literal(Type::Scalar(T::SCALAR), words));
        let handle = locate(&mut self.builder).add_override(name, None, T::SCALAR, default);
        Expr::new(Node::Override(self.owner, handle))
    }

    /// Declares an override whose default is computed from constants and earlier overrides.
    #[track_caller]
    pub fn derived_override<T: ScalarType>(
        &mut self,
        name: &str,
        default: impl FnOnce() -> Expr<T>,
    ) -> Expr<T> {
        let owner = self.owner;
        let default = |b: &mut Builder| {
            let _loan = session::lend(b, owner, false);
            match session::value([default().0], |_, [value]| value) {
                Node::Inst(_, value) => value,
                _ => Id::INVALID,
            }
        };
        let handle = locate(&mut self.builder).add_override(name, None, T::SCALAR, Some(default));
        Expr::new(Node::Override(owner, handle))
    }

    #[track_caller]
    fn resource(
        &mut self,
        name: &str,
        slot: Slot,
        space: Space,
        ty: impl FnOnce(&mut Builder) -> Type,
    ) -> Node {
        let ty = ty(locate(&mut self.builder));
        Node::Global(self.owner, self.builder.add_resource(name, ty, space, slot))
    }

    /// Declares a uniform buffer.
    #[track_caller]
    pub fn uniform<T: GpuType>(&mut self, name: &str, slot: impl Into<Slot>) -> Ref<T> {
        Place::new(self.resource(name, slot.into(), Space::Uniform, Builder::type_of::<T>))
    }

    /// Declares a uniform buffer that holds a struct made at run time.
    #[track_caller]
    pub fn uniform_record(
        &mut self,
        name: &str,
        slot: impl Into<Slot>,
        record: &Record,
    ) -> Ref<Dynamic> {
        Place::new(self.resource(name, slot.into(), Space::Uniform, |b| record.ty(b)))
    }

    /// Declares a read-only storage buffer, such as of `[f32]`.
    #[track_caller]
    pub fn storage<T: Describe + ?Sized>(&mut self, name: &str, slot: impl Into<Slot>) -> Ref<T> {
        Place::new(self.resource(name, slot.into(), Space::Storage, Builder::type_of::<T>))
    }

    /// Declares a read-only storage buffer of structs made at run time.
    #[track_caller]
    pub fn storage_records(
        &mut self,
        name: &str,
        slot: impl Into<Slot>,
        record: &Record,
    ) -> Ref<[Dynamic]> {
        Place::new(self.resource(name, slot.into(), Space::Storage, |b| {
            let element = record.ty(b);
            b.array(element, None)
        }))
    }

    /// Declares a `read_write` storage buffer.
    #[track_caller]
    pub fn storage_mut<T: Describe + ?Sized>(
        &mut self,
        name: &str,
        slot: impl Into<Slot>,
    ) -> Mut<T> {
        Place::new(self.resource(name, slot.into(), Space::StorageMut, Builder::type_of::<T>))
    }

    /// Declares a texture: `m.texture::<Texture2d>("albedo", (0, 1))`.
    #[track_caller]
    pub fn texture<T: TextureType>(&mut self, name: &str, slot: impl Into<Slot>) -> Expr<T> {
        Expr::new(self.resource(name, slot.into(), Space::Handle, Builder::type_of::<T>))
    }

    /// Declares a sampler.
    #[track_caller]
    pub fn sampler(&mut self, name: &str, slot: impl Into<Slot>) -> Expr<Sampler> {
        Expr::new(self.resource(name, slot.into(), Space::Handle, Builder::type_of::<Sampler>))
    }

    /// Declares a sampler that compares depths.
    #[track_caller]
    pub fn comparison_sampler(
        &mut self,
        name: &str,
        slot: impl Into<Slot>,
    ) -> Expr<ComparisonSampler> {
        Expr::new(self.resource(
            name,
            slot.into(),
            Space::Handle,
            Builder::type_of::<ComparisonSampler>,
        ))
    }

    /// Declares a variable that a workgroup shares. It starts as zero.
    #[track_caller]
    pub fn workgroup<T: GpuType>(&mut self, name: &str) -> Mut<T> {
        let ty = locate(&mut self.builder).type_of::<T>();
        Place::new(Node::Global(self.owner, self.builder.add_workgroup(name, ty)))
    }

    /// Declares a workgroup array whose length is decided at run time, or by an override.
    #[track_caller]
    pub fn workgroup_array<T: GpuType>(
        &mut self,
        name: &str,
        length: impl Into<Count>,
    ) -> Mut<[T]> {
        let (element, length) =
            (locate(&mut self.builder).type_of::<T>(), self.extent(length.into()));
        let ty = self.builder.array(element, Some(length));
        Place::new(Node::Global(self.owner, self.builder.add_workgroup(name, ty)))
    }

    /// Declares a variable that each invocation has for itself.
    #[track_caller]
    pub fn private<T: GpuType>(&mut self, name: &str, first: T) -> Mut<T> {
        let (ty, words) = literals::of(locate(&mut self.builder), &first);
        let words = Some(words).filter(|words| words.iter().any(|&word| word != 0));
        Place::new(Node::Global(self.owner, self.builder.add_private(name, ty, words)))
    }

    /// Declares a function. `params` names the parameters of the closure that builds its body.
    #[track_caller]
    pub fn function<P, R: CallResult, const N: usize>(
        &mut self,
        name: &str,
        params: [&str; N],
        body: impl Body<P, R, N>,
    ) -> Function<P, R> {
        locate(&mut self.builder).begin_function(name);
        let result = R::ty(&mut self.builder);
        self.builder.result(result);
        let loan = session::lend(&mut self.builder, self.owner, false);
        conclude(body.build(params));
        drop(loan);
        Function {
            module: self.owner,
            handle: self.builder.end_function(),
            signature: Default::default(),
        }
    }

    /// Takes on a function that another front end builds, such as the importer.
    #[track_caller]
    pub fn adopt<P, R: CallResult>(
        &mut self,
        build: impl FnOnce(&mut Builder) -> Handle<crate::ir::Function>,
    ) -> Function<P, R> {
        let handle = build(locate(&mut self.builder));
        // Each call checks its arguments.
        let (claimed, b) = (R::ty(locate(&mut self.builder)), &mut self.builder);
        if let Some(found) =
            b.program().functions.get(handle).filter(|found| found.result != claimed)
        {
            let [result, claimed] = [found.result, claimed].map(|ty| b.program().types.name(ty));
            b.report(problem!(
                TypeMismatch,
                "`{}` returns `{result}`, not `{claimed}`",
                found.name
            ));
        }
        Function { module: self.owner, handle, signature: Default::default() }
    }

    /// Declares a vertex entry. It returns the position, or a struct or [`Outputs`] that has it.
    #[track_caller]
    pub fn vertex<R: Returns>(&mut self, name: &str, body: impl FnOnce() -> R) {
        self.entry(name, Stage::Vertex, 1.into(), false, body);
    }

    /// Declares a fragment entry. A bare result goes to location 0.
    #[track_caller]
    pub fn fragment<R: Returns>(&mut self, name: &str, body: impl FnOnce() -> R) {
        self.entry(name, Stage::Fragment, 1.into(), false, body);
    }

    /// Declares a compute entry.
    #[track_caller]
    pub fn compute(&mut self, name: &str, size: impl Into<WorkgroupSize>, body: impl FnOnce()) {
        self.entry(name, Stage::Compute, size.into(), false, body);
    }

    /// Declares a compute entry that also runs where there is no compute, as a fragment pass.
    ///
    /// It must stay within the portable tier, or every `emit` refuses it with SD0111.
    #[track_caller]
    pub fn portable(&mut self, name: &str, size: impl Into<WorkgroupSize>, body: impl FnOnce()) {
        self.entry(name, Stage::Compute, size.into(), true, body);
    }

    #[track_caller]
    fn entry<R: Returns>(
        &mut self,
        name: &str,
        stage: Stage,
        size: WorkgroupSize,
        portable: bool,
        body: impl FnOnce() -> R,
    ) {
        locate(&mut self.builder).begin_function(name);
        let size = size.0.map(|count| self.extent(count));
        let loan = session::lend(&mut self.builder, self.owner, true);
        conclude(body());
        drop(loan);
        self.builder.end_entry(stage, None, size, portable);
    }

    fn extent(&mut self, count: Count) -> Extent {
        match count.0 {
            Ok(count) => Extent::Fixed(count),
            Err(Node::Override(owner, handle)) if owner == self.owner => Extent::Override(handle),
            Err(_) => {
                let problem =
                    problem!(BadConstant, "a size is a `u32` or an override of this module");
                self.builder.report(problem.help("compute it with `derived_override`"));
                Extent::Override(Handle::INVALID)
            }
        }
    }
}

/// Returns what the closure of a function's body yielded.
#[track_caller]
fn conclude(result: impl Returns) {
    if let Some(result) = result.returned() {
        return_(Expr::<Dynamic>::new(result));
    }
}

/// A [`Texture`] of any shape and contents.
pub trait TextureType: Describe {}

impl<D: Shape, C: Contents> TextureType for Texture<D, C> {}
