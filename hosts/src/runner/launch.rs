//! One launch on a device.

use super::kernels::{Compiled, Kernel, compiled};
use crate::binding::signature::hash;
use crate::binding::{Binder, Table};
use crate::device::{Surface, Target, Targets, Upload};
use crate::gpu::Gpu;
use crate::passes::RenderPass;
use crate::queue::Writer;
use crate::resources::{Doubts, ElementType, Faults, Form, Memory, Stored};
use std::rc::Rc;
use typeshade_artifact::pass::faults::{CANARY, CANARY_PASSES, FAULTS, SEARCH_RUN, SEARCHED};
use typeshade_artifact::pass::{self, CELLS, FOLD, ORIGIN, OUTPUT, SIZE, TABLES, Variant};
use typeshade_core::Error;
use typeshade_core::glam::{UVec2, uvec2};

/// A launch of at most so many elements takes less time than a submission does, so it waits to
/// share one with what follows. So many commands are about eight launches.
const SMALL: u32 = 1 << 16;
const MOST_WAITING: usize = 48;

const TEXEL: u64 = 16;

pub(super) struct Call<'a> {
    pub gpu: &'a Gpu,
    /// The form of the output, which decides between a compute pass and a fragment pass.
    pub form: Form,
    pub kernel: Kernel<'a>,
    /// The width and the height. A count is one row.
    pub size: UVec2,
    pub give: &'a dyn Fn(&mut Binder),
}

impl Call<'_> {
    pub fn launch(&self, element: Rc<ElementType>) -> Result<Rc<Stored>, Error> {
        let count = self.size.element_product() as usize;
        let (output, doubts) = match element.narrow {
            None => self.fill(element.stride)?,
            Some(packing) => {
                let give = &|binder: &mut Binder| {
                    (self.give)(binder);
                    binder.give_value(const { hash(CELLS) }, &self.size);
                };
                let size = uvec2((packing.size(count) / 4) as u32, 1);
                Call { kernel: self.kernel.over_a_count(), size, give, ..*self }.fill(4)?
            }
        };
        let stored = Stored::new(output, element, count);
        stored.doubts.replace(doubts);
        Ok(stored)
    }

    /// Makes an output with so many bytes for each cell.
    fn fill(&self, stride: usize) -> Result<(Memory, Doubts), Error> {
        let Self { gpu, form, .. } = *self;
        let faults = gpu.kept::<Faults>();
        faults.poll_used()?;
        let count = self.size.element_product();
        let bytes = u64::from(count) * stride as u64;
        if form == Form::Linear {
            gpu.record().require("maxStorageBufferBindingSize", bytes)?;
        }
        let output = match count {
            0 => Memory::with(&gpu.queue, &Upload::of_bytes(&[]), stride, form)?,
            _ => Memory::new(&gpu.queue, bytes, form, Writer::Command)?,
        };

        let compiled = compiled(gpu, self.kernel, form)?;
        let is_checked = compiled.variant == Variant::Checked;
        let batch = is_checked.then(|| faults.current(&gpu.queue, form)).transpose()?;
        let report = batch.as_ref().map(|batch| batch.report.borrow().clone());
        let mut doubts = self.run(&compiled, (&output, bytes), report.as_deref())?;
        if let Some((batch, report)) = batch.zip(report).filter(|_| count > 0) {
            batch.kernels.borrow_mut().insert(self.kernel.name().into());
            match form {
                Form::Linear => report.was_written(form),
                Form::Texels => _ = batch.report.replace(Rc::new(self.search(&output, &report)?)),
            }
            doubts.add(&batch);
        }
        if count > SMALL || gpu.queue.recording.borrow().commands.len() > MOST_WAITING {
            gpu.submit()?;
        }
        Ok((output, doubts))
    }

    /// Returns the doubts about its arguments.
    fn run(
        &self,
        compiled: &Compiled,
        (output, bytes): (&Memory, u64),
        report: Option<&Memory>,
    ) -> Result<Doubts, Error> {
        let Compiled { program, tables, .. } = compiled;
        let mut doubts = Doubts::default();
        for (origin, workgroups) in self.tiles() {
            let give = |binder: &mut Binder| {
                (self.give)(binder);
                binder.give_value(const { hash(SIZE) }, &self.size);
                binder.give_value(const { hash(ORIGIN) }, &origin);
                binder.give_value(const { hash(CANARY) }, &CANARY_PASSES);
                binder.at(const { hash(OUTPUT) }, |place| place.memory(output, bytes));
                for (name, memory) in
                    [(const { hash(TABLES) }, tables.as_ref()), (const { hash(FAULTS) }, report)]
                {
                    memory.inspect(|memory| {
                        binder.at(name, |place| place.memory(memory, memory.size))
                    });
                }
            };
            let record = |table: &mut Table| {
                doubts = table.doubts.clone();
                match self.form {
                    Form::Linear => self.gpu.record_dispatch(program, table, workgroups.extend(1)),
                    Form::Texels if bytes == 0 => Ok(()),
                    Form::Texels => self.pass_over(compiled, output)?.cover(program, table),
                }
            };
            program.bind(self.gpu, give, record)?;
        }
        Ok(doubts)
    }

    fn pass_over(&self, compiled: &Compiled, output: &Memory) -> Result<RenderPass, Error> {
        let surface = Surface { texture: output.get(Form::Texels)?, level: 0, layer: 0 };
        let target = Target {
            surface,
            clear: None,
            clear_stencil: None,
            resolve: None,
            is_discarded: false,
        };
        let targets = Targets { colors: vec![target], depth_stencil: None, size: output.extent() };
        let mut pass = RenderPass::begin(self.gpu, targets, compiled.program.formats.clone());
        // The texture may be larger, as it is from the pool.
        pass.viewport(UVec2::ZERO, output.extent())?;
        Ok(pass)
    }

    /// The tiles of the launch, each as its origin and its workgroups.
    fn tiles(&self) -> Vec<(UVec2, UVec2)> {
        let size = self.size;
        let workgroup = UVec2::from(pass::workgroup(self.kernel.is_grid()));
        let cover =
            |extent: UVec2| uvec2(extent.x.div_ceil(workgroup.x), extent.y.div_ceil(workgroup.y));
        if size.min_element() == 0 {
            return vec![(UVec2::ZERO, UVec2::ZERO)];
        }
        // One draw covers any texture, and one dispatch any count once that is folded.
        if self.form == Form::Texels || !self.kernel.is_grid() {
            return vec![(UVec2::ZERO, cover(uvec2(size.x.min(FOLD), size.x.div_ceil(FOLD))))];
        }
        let most = self.gpu.record().limit("maxComputeWorkgroupsPerDimension").unwrap_or(1);
        let tile = workgroup * most.min(65_535) as u32;
        let starts = |axis: usize| (0..size[axis]).step_by(tile[axis] as usize);
        let origins = starts(1).flat_map(|y| starts(0).map(move |x| uvec2(x, y)));
        origins.map(|origin| (origin, cover((size - origin).min(tile)))).collect()
    }

    /// The earlier report, or else the first one among the texels that a fragment pass gave.
    fn search(&self, searched: &Memory, earlier: &Memory) -> Result<Memory, Error> {
        let texels = searched.texels();
        let runs = (texels as u32).div_ceil(SEARCH_RUN);
        let found =
            Memory::new(&self.gpu.queue, u64::from(runs) * TEXEL, self.form, Writer::Command)?;
        let call = Call {
            kernel: Kernel::Search(&self.kernel),
            size: uvec2(runs, 1),
            give: &|binder| {
                binder.at(hash(SEARCHED), |place| place.memory(searched, texels * TEXEL))
            },
            ..*self
        };
        call.run(
            &*compiled(self.gpu, call.kernel, self.form)?,
            (&found, found.size),
            Some(earlier),
        )?;
        if runs == 1 { Ok(found) } else { self.search(&found, earlier) }
    }
}
