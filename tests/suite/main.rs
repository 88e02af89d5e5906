//! These tests run the command. They are one program, so that they link once.

#[path = "../harness/mod.rs"]
mod harness;

mod both;
mod building;
mod builds;
mod check;
mod conformance;
mod convert;
mod cutlass;
mod differences;
mod docs;
mod fixtures;
mod functions;
mod headers;
mod hipify;
mod kept_text;
mod layers;
mod matrices;
mod meaning;
mod odd_input;
mod options;
mod probes;
mod programs;
mod projects;
mod properties;
mod pytorch;
mod repairs;
mod run;
mod safety;
mod shapes;
mod shared_trees;
mod silence;
mod simulate;
mod speed;
mod textures;
mod undo;
mod upgrades;
mod verify;
