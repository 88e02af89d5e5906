//! Each vendor's runtime brings some standard headers that the other's doesn't.
//!
//! ```cuda
//! void clear(char *p) { memset(p, 0, 4); }
//! ```
//! ```hip
//! #include <string.h>
//! void clear(char *p) { memset(p, 0, 4); }
//! ```

use crate::base::{Language, Vendor};
use crate::rules::common::{Intent, Pass, Phase, Rule, Step, Trigger};
use crate::table::facts::{IMPLICIT_HEADER, ImplicitHeader, Loss};
use crate::table::names::TEMPLATE_LIBRARY_HEADERS;

pub static RULE: Rule = Rule::new(Phase::Includes, &[Trigger::Role(|role| role.unmet_needs != 0, add)]);

fn add(pass: &mut Pass) {
    let (file, goal, context) = (pass.file, pass.goal, pass.model.context);
    // Going to CUDA they came with HIP's header, so a file that is converted has had them added.
    let had_them = goal.target == Vendor::Hip && file.language == Language::Kernel || context.role.sees_source_sdk;
    if !had_them || context.role.is_included {
        return;
    }
    let has_templates = || {
        file.language == Language::Kernel && ["cub", "thrust"].iter().any(|it| context.closure.includes_library(it))
            || context.closure.includes_header("cooperative_groups.h")
            || file.source.includes().any(|it| TEMPLATE_LIBRARY_HEADERS.has(it.path()))
    };
    let is_lost = |header: &&ImplicitHeader| match goal.target.pick(header.lost_to_cuda, header.lost_to_hip) {
        Loss::Everywhere => true,
        Loss::HostUnits => !context.role.is_in_gpu_unit,
        Loss::C => context.role.is_compiled_as_c,
        Loss::Templates => has_templates(),
        Loss::HostLibraries => {
            file.language != Language::Kernel
                && ["sparse", "solver"].iter().any(|it| context.closure.includes_library(it))
        }
    };
    let is_needed =
        |header: &&ImplicitHeader| goal.table.target_header_set(header.name) & context.role.unmet_needs != 0;
    for header in IMPLICIT_HEADER.iter().filter(is_needed).filter(is_lost) {
        let mut rewrite =
            pass.rewrite(file.source.all().following(), Intent::Edit).with(Step::IncludeFirst(header.name));
        rewrite.beyond_headers =
            header.is_of_library().then_some("an include that the library's other headers made up for");
        pass.emit(rewrite);
    }
}
