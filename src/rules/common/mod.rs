//! This module has the types that rules are made of, and the code that several rules share.

use crate::table::support::BESIDE_PTX;

pub mod adapters;
pub mod blocks;
mod code;
pub mod conditions;
pub mod lints;
mod pass;
pub mod rename;
mod rewrite;
mod rule;

pub(super) use code::code;
pub use code::{Code, Part};
pub use pass::{Pass, Report, Sink};
pub use rewrite::{Intent, Rewrite, Step};
pub use rule::{Phase, Rule, Trigger};

/// A rule follows a variable through at most this many uses, which keeps time linear.
pub const MOST_USES: usize = 64;

/// This holds if the GPU runs the code at a token, and that code was written for nvcc.
pub fn is_cuda_device_code(model: &crate::model::Model, token: crate::syntax::Token) -> bool {
    let is_translated = token.enclosing_calls().any(|name| name.reads(BESIDE_PTX.name));
    let is_for_target = model.file.status(token.at).is_targets || is_translated;
    model.file.is_active(token.at) && !is_for_target && !token.is_directive_operand() && model.space(token).device
}
