//! The model knows what the project declares and includes, a name's meaning and type, and which vendor's branch has it.
//! It knows no rule, and changes no text.

mod backends;
pub mod calls;
mod choices;
pub mod closure;
pub mod comments;
mod constants;
mod context;
mod effects;
mod expansion;

mod fragments;
mod gates;
mod goal;
mod hits;
mod meaning;
mod message;
mod name;
mod numbers;
pub mod outline;
mod passes;
pub mod project;
mod ranges;
mod remedies;
pub mod runtime;
mod scalars;
mod scan;
mod shapes;
mod source_file;
mod space;
mod templates;
mod types;
mod values;
mod variables;
mod variation;
mod vendor_use;
mod waits;
mod warps;

pub use backends::sign_of;
pub use choices::Choices;
pub use context::{BlockSizes, Context, Evidence, PasteVerdict, PastedPart, Role, Surroundings};
pub use effects::{Atomic, Effects};
pub use gates::{ARCH, Gate, header_of_level, level_of_header};
pub use goal::{Goal, Guards, Warp};
pub use hits::{Use, find_uses};
pub use meaning::Meaning;
pub use message::{Message, Messages, Spot};
pub use name::{Key, Name, key};
pub use numbers::Truncations;
pub use ranges::Interval;
pub use remedies::{Remedy, Wait, Waiting};
pub use scalars::Scalar;
pub use scan::Scan;
pub use source_file::SourceFile;
pub use space::{ExecutionSpace, Prototype, is_space_attribute};
pub use types::{Number, Origin, Type};
pub use variation::{Entrants, Varies, conditions_of, ends_in_jump, last_statement};

use crate::base::{Finding, Lint, Vendor};
use crate::syntax::{Source, TokenRange};

pub struct Model<'a> {
    pub file: &'a SourceFile<'a>,
    pub source: &'a Source<'a>,
    pub goal: &'a Goal,
    pub context: &'a Context<'a>,
    pub choices: &'a Choices,
}

impl Model<'_> {
    /// Code that its authors have fitted to wavefronts keeps them. A stand-in toolkit has only CUDA's warps.
    pub fn warp(&self) -> Warp {
        if self.context.role.has_wavefront_width && !self.goal.keeps_source_macros {
            Warp::Native
        } else {
            self.goal.warp
        }
    }

    pub fn keeps_warp_width(&self) -> bool {
        self.goal.target == Vendor::Hip && self.warp() == Warp::Cuda && self.goal.has_helpers
    }

    /// The finding records whether its code is under its vendor's own guard.
    pub fn finding(&self, lint: &'static Lint, place: TokenRange, message: String) -> Finding {
        Finding {
            is_guarded: self.file.status(place.first().at).is_guarded,
            ..Finding::new(lint, place.span(), message)
        }
    }
}
