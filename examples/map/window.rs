//! The map in a winit window.

use crate::Options;
use crate::render::{self, Camera, Map};
use crate::town::Town;
use std::error::Error;
use std::sync::Arc;
use typeshade::host::{GlDevice, Gpu, boot_with_window};
use typeshade::prelude::*;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// A press that moves less than this many pixels is a click.
const SLOP: f32 = 4.0;

pub fn run(town: &Town, options: &Options) -> Outcome {
    let mut app = App { town, options, viewer: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

struct Viewer {
    window: Arc<Window>,
    gpu: Gpu,
    map: Map,
    camera: Camera,
    cursor: Vec2,
    /// Where the button went down, while it is held.
    pressed_at: Option<Vec2>,
    frames: u32,
}

impl Viewer {
    async fn open(event_loop: &ActiveEventLoop, town: &Town, options: &Options) -> Outcome<Self> {
        let attributes = Window::default_attributes()
            .with_title("typeshade map")
            .with_inner_size(LogicalSize::new(1100, 700));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let request = render::request()?;
        let gpu = if options.forces_gl {
            GlDevice::boot_with_window(&request, window.clone()).await?
        } else {
            boot_with_window(&request, window.clone()).await?
        };
        println!("drawing on {}", gpu.record().adapter);
        let map = Map::new(&gpu, town).await?;
        window.request_redraw();
        let camera = Camera::new(UVec2::ONE);
        Ok(Self { window, gpu, map, camera, cursor: Vec2::ZERO, pressed_at: None, frames: 0 })
    }

    /// The swapchain takes the size of the picture, so resizing needs nothing more.
    async fn draw(&mut self, town: &Town) -> Outcome {
        if self.gpu.recover().await? {
            self.map = Map::new(&self.gpu, town).await?;
        }
        let size = self.window.inner_size();
        self.camera.size = uvec2(size.width, size.height).max(UVec2::ONE);
        self.camera.density = self.window.scale_factor() as f32;
        self.gpu.present(self.map.draw(&self.camera)?)?;
        self.frames += 1;
        Ok(())
    }

    async fn handle(&mut self, event: WindowEvent, town: &Town) -> Outcome {
        match event {
            WindowEvent::RedrawRequested => return self.draw(town).await,
            WindowEvent::Resized(_) => {}
            WindowEvent::CursorMoved { position, .. } => {
                let from = self.cursor;
                self.cursor = vec2(position.x as f32, position.y as f32);
                if self.pressed_at.is_none() {
                    return Ok(());
                }
                self.camera.pan(from, self.cursor);
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 60.0,
                };
                self.camera.zoom(self.cursor, 1.15_f32.powf(notches));
            }
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                if state == ElementState::Pressed {
                    self.pressed_at = Some(self.cursor);
                } else if self.pressed_at.take().is_some_and(|at| at.distance(self.cursor) < SLOP) {
                    self.map.selected = self.map.pick(&self.camera, self.cursor.as_uvec2()).await?;
                    self.map.selected.inspect(|&id| println!("picked {}", town.buildings[id]));
                }
            }
            _ => return Ok(()),
        }
        self.window.request_redraw();
        Ok(())
    }
}

struct App<'a> {
    town: &'a Town,
    options: &'a Options,
    viewer: Option<Viewer>,
    outcome: Outcome,
}

impl App<'_> {
    fn end(&mut self, event_loop: &ActiveEventLoop, outcome: Outcome) {
        self.viewer = None;
        self.outcome = outcome;
        event_loop.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match pollster::block_on(Viewer::open(event_loop, self.town, self.options)) {
            Ok(viewer) => self.viewer = Some(viewer),
            Err(error) => self.end(event_loop, Err(error)),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(viewer) = &mut self.viewer else { return };
        let is_closed = event == WindowEvent::CloseRequested;
        let outcome = pollster::block_on(viewer.handle(event, self.town));
        let limit = self.options.frames;
        if is_closed || outcome.is_err() || limit.is_some_and(|limit| viewer.frames >= limit) {
            println!("drew {} frames", viewer.frames);
            self.end(event_loop, outcome);
        } else if limit.is_some() {
            viewer.window.request_redraw();
        }
    }
}
