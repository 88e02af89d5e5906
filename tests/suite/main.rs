//! The tests that run the command. They are one program, so that they link once.

#[path = "../harness/mod.rs"]
mod harness;

mod probes;
