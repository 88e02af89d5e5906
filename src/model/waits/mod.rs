//! This module finds where threads of one wavefront wait for each other, and what lets those waits end.
//!
//! NVIDIA's GPUs run each warp, and each branch of a warp, by itself. A wavefront runs one branch to its end before it
//! starts another, and its lanes leave a loop together. So a thread that waits keeps the rest of its wavefront still.

mod accesses;
mod barriers;
mod loops;
mod regions;
mod spins;

use super::Model;
use super::effects::Effects;
use super::remedies::{Remedy, Wait};
use super::variation::{Entrants, conditions_of};
use crate::syntax::{Body, Form, Node};

#[derive(Default)]
pub struct Findings {
    pub waits: Vec<Wait>,
    /// The function's callers must know these effects.
    pub effects: Effects,
}

impl<'a> Model<'a> {
    /// `may_spin` is false if the function has neither a loop that may poll nor a callee that waits.
    pub fn waits_in(&self, body: &Body, may_spin: bool) -> Findings {
        let mut found = Findings::default();
        let Some(root) = self.file.root_at(self.source.token(body.code.start)) else { return found };
        let effects = self.effects_in(root);
        if may_spin {
            self.waits_in_loops(root, &mut found);
        }
        if effects.has(Effects::BARRIER) {
            self.waits_at_barriers(root, &mut found.waits);
        }
        let needs_waves = found.waits.iter().any(|wait| matches!(wait.remedy, Remedy::WavePerWarp { .. }));
        let has_many_callers = |call| {
            matches!(Node::form(call), Form::Call { .. } | Form::Declaration | Form::Name(_))
                && Node::tokens(call).outer().any(|name| self.effects_of_callee(name).has(Effects::WARPS_WAIT))
                && self.entrants(&conditions_of(call)) > Entrants::OneWarp
        };
        let inherits = || effects.has(Effects::WARPS_WAIT) && root.descendants().any(has_many_callers);
        let is_marked = self.source.slice(body.code.clone()).lead().has_identifier("GPUPORT_WAVE_PER_WARP");
        found.effects |= Effects::WARPS_WAIT.only_if(needs_waves || is_marked || inherits());
        found
    }
}
