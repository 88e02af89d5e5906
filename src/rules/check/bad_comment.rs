//! Comments that ask to ignore a rule that doesn't exist.

use crate::base::diagnostic::Finding;
use crate::base::lint::{Concern, Lint, suggest};
use crate::base::spelling::shortened;
use crate::base::{Severity, Vendor};
use crate::rules::common::{Pass, Phase, Rule, Wake};

pub static RULE: Rule = Rule {
    phase: Phase::Check,
    target: None,
    wakes: &[Wake::Text(|unit, _| !unit.comments.named.is_empty(), check)],
    reports: &[&BAD_COMMENT],
};

static BAD_COMMENT: Lint = Lint {
    name: "bad-comment",
    severity: Severity::Warning,
    concern: Concern::Text,
    help: "`gpuport explain` lists the rules",
    explanation: "A `gpuport: ignore[...]` comment names no rule, so it hides nothing.",
    example: Some((Vendor::Hip, "int lanes = 32; // gpuport: ignore[warp-wide]")),
};

fn check(pass: &mut Pass) {
    for (mark, name) in &pass.unit.comments.named {
        if pass.lint_named(name).is_none() {
            let name = shortened(name);
            let finding = Finding::new(&BAD_COMMENT, mark.clone(), format!("there is no rule `{name}`"));
            pass.add(Finding { help: suggest(&name, pass.lints), ..finding });
        }
    }
}
