//! Includes of the project's own headers follow those to their new extensions.

use crate::base::language::renamed;
use crate::rules::common::{Intent, Pass, Phase, Rule, Wake};

pub static RULE: Rule = Rule { phase: Phase::Structure, target: None, wakes: &[Wake::File(follow)], reports: &[] };

fn follow(pass: &mut Pass) {
    let (unit, paths) = (pass.unit, &pass.model.context.surroundings.renamed_includes);
    if paths.is_empty() {
        return;
    }
    for include in unit.source.includes().filter(|include| paths.contains(include.path())) {
        if let Some((old, new)) = renamed(include.path(), pass.goal.target) {
            let (mut rewrite, end) = (pass.rewrite(include.name, Intent::Edit), include.path_span().end);
            rewrite.replace_bytes(end - old.len()..end, new);
            pass.emit(rewrite);
        }
    }
}
