//! Render passes.

use super::attachment::{Attachment, gather};
use super::draw::{Call, Draw};
use crate::binding::signature::Accepts;
use crate::binding::{Binder, Bindings, Table};
use crate::device::{Bound, Command, Id, Rectangle, Targets};
use crate::gpu::Gpu;
use crate::pipelines::{Formats, Program, RenderPipeline};
use crate::queue::{Queue, Recording};
use crate::resources::Image;
use std::ops::Range;
use std::rc::Rc;
use typeshade_core::glam::{UVec2, Vec4};
use typeshade_core::{Error, problem};

/// Draws into some attachments, from [`Gpu::pass`]. It ends when it is dropped.
///
/// Anything else may be done while it lives, and takes effect between its draws. That costs a
/// phone's GPU a trip to memory, so a frame is fastest with its writes and kernels first.
pub struct RenderPass {
    gpu: Gpu,
    number: u64,
    targets: Targets,
    formats: Formats,
    /// Each texture that it draws to, and whether it discards that.
    images: Vec<(Rc<Image>, bool)>,
    viewport: Rectangle,
    depth_range: [f32; 2],
    /// The last command for each of the viewport, the scissor, the stencil and the blend constant.
    settings: [Option<Command>; 4],
}

impl Gpu {
    /// Begins a pass. The colour attachments are in the order of their locations, and one with depth
    /// or stencil may be anywhere.
    ///
    /// ```no_run
    /// # use typeshade_host::*;
    /// # fn frame(gpu: &Gpu, samples: &Texture, depth: &Texture, picture: &Texture) -> Result<(), typeshade_core::Error> {
    /// let sky = [0.6, 0.8, 1.0, 1.0];
    /// let pass = gpu.pass([samples.clear(sky).resolve(picture).discard(), depth.clear(1.0).discard()])?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn pass(
        &self,
        attachments: impl IntoIterator<Item = Attachment>,
    ) -> Result<RenderPass, Error> {
        self.pass_of(&Vec::from_iter(attachments))
    }

    fn pass_of(&self, attachments: &[Attachment]) -> Result<RenderPass, Error> {
        let (targets, formats) = gather(self, attachments)?;
        let mut images = Vec::new();
        for texture in
            attachments.iter().flat_map(|one| [&one.texture].into_iter().chain(&one.resolve))
        {
            let id = texture.image.object.id;
            let is_discarded =
                targets.all().any(|target| target.is_discarded && target.surface.texture == id);
            texture.image.is_discarded.set(false);
            images.push((texture.image.clone(), is_discarded));
        }
        let mut pass = RenderPass::begin(self, targets, formats);
        pass.images = images;
        Ok(pass)
    }
}

impl RenderPass {
    pub(crate) fn begin(gpu: &Gpu, targets: Targets, formats: Formats) -> Self {
        let mut recording = gpu.queue.recording.borrow_mut();
        let mut pass = Self {
            gpu: gpu.clone(),
            number: recording.number_pass(),
            viewport: Rectangle { origin: UVec2::ZERO, size: targets.size },
            targets,
            formats,
            images: Vec::new(),
            depth_range: [0.0, 1.0],
            settings: Default::default(),
        };
        pass.resume(&mut recording);
        for target in pass.targets.all_mut() {
            target.clear = None;
            target.clear_stencil = None;
        }
        pass
    }

    /// Has the device begin a pass, where another command has ended the last.
    fn resume(&self, recording: &mut Recording) {
        let mut targets = self.targets.clone();
        targets.all_mut().for_each(|target| target.is_discarded = false);
        targets
            .all()
            .filter_map(|target| target.resolve)
            .for_each(|into| recording.uses(into.texture));
        recording.begin_render_pass(self.number, targets);
        recording.commands.extend(self.settings.iter().flatten().cloned());
    }

    fn set(&mut self, setting: usize, command: Command) {
        let mut recording = self.gpu.queue.recording.borrow_mut();
        if recording.is_in_pass(self.number) {
            recording.commands.push(command.clone());
        }
        self.settings[setting] = Some(command);
    }

    /// The size of its attachments.
    pub fn size(&self) -> UVec2 {
        self.targets.size
    }

    fn rectangle(&self, origin: UVec2, size: UVec2) -> Result<Rectangle, Error> {
        let end = origin.saturating_add(size);
        let whole = self.size();
        ensure!(
            end.cmple(whole).all(),
            BadResource,
            "a pass of {whole} has no pixels from {origin} to {end}"
        );
        Ok(Rectangle { origin, size })
    }

    /// Maps the next draws onto a rectangle, by its top left corner and its size.
    pub fn viewport(
        &mut self,
        origin: impl Into<UVec2>,
        size: impl Into<UVec2>,
    ) -> Result<(), Error> {
        self.viewport = self.rectangle(origin.into(), size.into())?;
        self.set(0, Command::Viewport(self.viewport, self.depth_range));
        Ok(())
    }

    /// Maps the depths of the next draws onto a part of 0 to 1.
    pub fn depth_range(&mut self, range: Range<f32>) -> Result<(), Error> {
        let is_within = 0.0 <= range.start && range.start <= range.end && range.end <= 1.0;
        ensure!(is_within, BadResource, "the range of depths is within 0 to 1");
        self.depth_range = [range.start, range.end];
        self.set(0, Command::Viewport(self.viewport, self.depth_range));
        Ok(())
    }

    /// Keeps the next draws within a rectangle, by its top left corner and its size.
    pub fn scissor(
        &mut self,
        origin: impl Into<UVec2>,
        size: impl Into<UVec2>,
    ) -> Result<(), Error> {
        let scissor = self.rectangle(origin.into(), size.into())?;
        self.set(1, Command::Scissor(scissor));
        Ok(())
    }

    /// Sets what the stencil is compared with and replaced by. It starts as 0.
    #[inline]
    pub fn stencil_reference(&mut self, reference: u8) {
        let reference = reference.into();
        if !matches!(self.settings[2], Some(Command::StencilReference(now)) if now == reference) {
            self.set(2, Command::StencilReference(reference));
        }
    }

    /// Sets the colour of `BlendFactor::Constant`, clamped to 0 to 1. It starts as zeros.
    pub fn blend_constant(&mut self, color: impl Into<Vec4>) {
        self.set(3, Command::BlendConstant(color.into().clamp(Vec4::ZERO, Vec4::ONE).into()));
    }

    /// Draws some vertices, with all that the pipeline's entries take: see [`bind!`](crate::bind).
    #[inline]
    pub fn draw<'a, V: Accepts<B>, F: Accepts<B>, B: Bindings>(
        &mut self,
        pipeline: &RenderPipeline<V, F>,
        draw: impl Into<Draw<'a>>,
        bindings: B,
    ) -> Result<(), Error> {
        self.draw_program(&pipeline.program, &draw.into(), |binder| bindings.give_all(binder))
    }

    #[inline]
    pub(crate) fn draw_program(
        &mut self,
        program: &Program,
        draw: &Draw,
        give: impl FnOnce(&mut Binder),
    ) -> Result<(), Error> {
        program.bind(&self.gpu, give, |table| self.draw_bound(program, table, draw))
    }

    fn draw_bound(&self, program: &Program, table: &mut Table, draw: &Draw) -> Result<(), Error> {
        let call = draw.call(&self.gpu, program, table)?;
        Program::check_doubts(&self.gpu, table)?;
        self.record(program, table, call)
    }

    /// Draws three vertices with what a table has bound, whatever its doubts.
    pub(crate) fn cover(&self, program: &Program, table: &mut Table) -> Result<(), Error> {
        let command = Command::Draw { vertices: 0..3, instances: 0..1 };
        self.record(program, table, Some(Call { index_buffer: None, command }))
    }

    #[inline(always)]
    fn record(
        &self,
        program: &Program,
        table: &mut Table,
        call: Option<Call>,
    ) -> Result<(), Error> {
        let Some(Call { index_buffer, command }) = call else { return self.check(program, table) };
        if let Some((_, format)) = index_buffer.filter(|_| program.is_strip()) {
            table.variant_has_changed |=
                table.variant.strip_index_format.replace(format) != Some(format);
        }
        let pipeline = program.variant(table)?;

        let mut recording = self.gpu.queue.recording.borrow_mut();
        // WebGPU orders what shaders write only from one pass to the next.
        if table.writes() {
            recording.end_pass();
        }
        if table.fits_pass != Some(self.number) {
            self.check(program, table)?;
            table.fits_pass = Some(self.number);
        }
        if !recording.is_in_pass(self.number) {
            self.resume(&mut recording);
        }
        table.record(&mut recording, pipeline);
        if let Some((buffer, format)) =
            index_buffer.filter(|(buffer, _)| *buffer != recording.index_buffer)
        {
            recording.index_buffer = buffer;
            recording.uses(buffer);
            recording.commands.push(Command::IndexBuffer(buffer, format));
        }
        if let Command::DrawIndirect { arguments, .. } = command {
            recording.uses(arguments);
        }
        recording.commands.push(command);
        if table.writes() {
            recording.end_pass();
        }
        let is_full = Queue::is_full(&recording);
        drop(recording);
        if is_full { self.gpu.submit() } else { Ok(()) }
    }

    /// Fails unless a pipeline fits the attachments, and reads none of them.
    fn check(&self, program: &Program, table: &Table) -> Result<(), Error> {
        if program.formats != self.formats {
            let problem =
                problem!(BadResource, "the pipeline of {} does not fit this pass", program.label);
            let note = format!("it has {:?}, and the pass has {:?}", program.formats, self.formats);
            return Err(problem.note(note).into());
        }
        for surface in
            self.targets.all().flat_map(|target| [target.surface].into_iter().chain(target.resolve))
        {
            let drawn = level_of(surface.texture, surface.level);
            if let Some(name) = table.name_of_user(drawn, false) {
                let problem =
                    problem!(BadResource, "`{name}` is given a texture that this pass draws to");
                return Err(problem
                    .help("draw to another texture, or bind another `level` of this one")
                    .into());
            }
        }
        table.check_levels()
    }
}

fn level_of(id: Id, level: u32) -> Bound {
    Bound::Texture { id, first_level: level as u8, levels: 1 }
}

impl Drop for RenderPass {
    fn drop(&mut self) {
        let mut recording = self.gpu.queue.recording.borrow_mut();
        if recording.is_in_pass(self.number) {
            let begun = recording.targets().into_iter().flat_map(Targets::all_mut);
            begun
                .zip(self.targets.all())
                .for_each(|(begun, own)| begun.is_discarded = own.is_discarded);
            recording.end_pass();
        }
        for (image, is_discarded) in &self.images {
            image.is_discarded.update(|already| already || *is_discarded);
        }
    }
}

impl std::fmt::Debug for RenderPass {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("RenderPass").field(&self.formats).finish()
    }
}
