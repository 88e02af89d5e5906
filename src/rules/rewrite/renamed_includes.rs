//! Includes of the project's own headers follow those to their new extensions.
//!
//! ```step.cuh
//! __global__ void step();
//! ```
//! ```cuda
//! #include "step.cuh"
//! ```
//! ```hip --rename
//! #include "step.hip.h"
//! ```

use crate::base::renamed;
use crate::rules::common::{Intent, Pass, Phase, Rule, Trigger};

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::File(follow)]);

fn follow(pass: &mut Pass) {
    let (file, paths) = (pass.file, &pass.model.context.surroundings.renamed_includes);
    if paths.is_empty() {
        return;
    }
    for include in file.source.includes().filter(|include| paths.contains(include.path())) {
        if let Some((old, new)) = renamed(include.path(), pass.goal.target) {
            let (mut rewrite, end) = (pass.rewrite(include.name, Intent::Edit), include.path_span().end);
            rewrite.replace_bytes(end - old.len()..end, new);
            pass.emit(rewrite);
        }
    }
}
