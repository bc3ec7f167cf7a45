//! Runs typeshade modules on OpenGL ES 3.0.
