//! Where the branch for a recent GPU, or for the vendor's compiler, doesn't convert, the target takes one that does.
//!
//! ```cuda
//! #if __CUDA_ARCH__ >= 900
//! int status = cudaCtxResetPersistingL2Cache();
//! #else
//! int status = 0;
//! #endif
//! ```
//! ```hip
//! #if GPUPORT_CUDA_ARCH_800 >= 900
//! int status = cudaCtxResetPersistingL2Cache();
//! #else
//! int status = 0;
//! #endif
//! ```

use crate::base::diagnostic::Finding;
use crate::base::lint::{Concern, Lint};
use crate::base::{Severity, Vendor};
use crate::model::backends::sign_of;
use crate::model::gates::{ARCH, Gate, newest_level};
use crate::model::{Choices, Model};
use crate::rules::common::{Intent, Pass, Phase, Rule, Wake};
use crate::syntax::Token;
use crate::syntax::conditionals::Macro;
use crate::table::facts::{ARCH_LEVEL, Sign};

pub static RULE: Rule = Rule {
    phase: Phase::Structure,
    target: None,
    wakes: &[Wake::Afterwards(choose), Wake::File(report_frozen)],
    reports: &[&VENDOR_BRANCH],
};

static VENDOR_BRANCH: Lint = Lint {
    name: "vendor-branch",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "check that the other branch works on a GPU, or add a branch for the target",
    explanation: "Code under a test of the vendor's compiler or version doesn't convert, and the conditional has another branch. \
        gpuport leaves the test as it is, so the target compiles that other branch.",
    example: Some((
        Vendor::Hip,
        "__device__ unsigned place() {\n  unsigned r = 0;\n#ifdef __CUDACC__\n  asm(\"mov.u32 %0, %%envreg3;\" : \"=r\"(r));\n#else\n  r = 1;\n#endif\n  return r;\n}",
    )),
};

/// A chain, and which branches of the file have errors.
struct Trial<'a, 'e> {
    model: &'a Model<'a>,
    gate: Gate<'a>,
    has_error: &'e [bool],
}

/// Inner chains go first, since they may cure outer ones.
fn choose<'a>(model: &'a Model<'a>, findings: &[Finding], choices: &mut Choices) {
    let (conditionals, backends) = (&model.unit.conditionals, &model.unit.backends);
    let mut has_error = vec![false; conditionals.branches.len()];
    for finding in findings.iter().filter(|finding| finding.severity == Severity::Error) {
        if let Some(branch) = conditionals.branch_at(model.source.token_from(finding.span.start)) {
            has_error[branch] = !backends.statuses[branch].is_foreign;
        }
    }
    if !has_error.contains(&true) {
        return;
    }
    for (index, chain) in conditionals.chains.iter().enumerate().rev() {
        let trial = Trial { model, gate: model.unit.gate(index), has_error: &has_error };
        let may_choose = !backends.is_dual[index];
        if !trial.fails(&trial.dead_at(newest_level())) {
            continue;
        }
        if let Some(level) = trial.older_level().filter(|_| may_choose) {
            choices.levels.push((index, level));
        } else if may_choose && trial.may_stay() {
            choices.frozen.push(index);
        } else if let Some(parent) = conditionals.branches[chain.branches[0]].parent {
            has_error[parent] = true;
        }
    }
    choices.levels.reverse();
    choices.frozen.reverse();
}

impl Trial<'_, '_> {
    fn dead_at(&self, level: i64) -> Vec<bool> {
        self.gate.dead_branches(self.model.goal, Some(level))
    }

    fn any_taken(&self, dead: &[bool], test: impl Fn(usize) -> bool) -> bool {
        self.gate.chain().branches.iter().zip(dead).any(|(&branch, dead)| !dead && test(branch))
    }

    fn fails(&self, dead: &[bool]) -> bool {
        self.any_taken(dead, |branch| self.has_error[branch])
    }

    fn works(&self, dead: &[bool]) -> bool {
        let first_line =
            |branch: usize| self.gate.source.directive_at(self.gate.conditionals.branches[branch].body.start);
        !self.fails(dead)
            && !self.any_taken(dead, |branch| first_line(branch).is_some_and(|line| line.name == b"error"))
    }

    /// A kernel that does nothing where its only branch is skipped would be silently wrong.
    fn has_fallback(&self, dead: &[bool]) -> bool {
        self.works(dead) && self.any_taken(dead, |branch| !self.gate.conditionals.branches[branch].body.is_empty())
    }

    /// The newest architecture whose branch converts.
    fn older_level(&self) -> Option<i64> {
        let dead_on_device = |level| {
            let taken =
                self.gate.outcomes(&|name| if name == ARCH.as_bytes() { Macro::Is(level) } else { Macro::Unknown });
            Vec::from_iter(taken.iter().zip(self.dead_at(level)).map(|(&taken, dead)| dead || taken == Some(false)))
        };
        let mut levels = ARCH_LEVEL[1..].iter().map(|level| level.number).filter(|_| self.gate.compares_arch());
        levels.find(|&level| self.works(&self.dead_at(level)) && self.has_fallback(&dead_on_device(level)))
    }

    /// Whether the conditions can stay the source vendor's, so that the target takes the branch for neither.
    fn may_stay(&self) -> bool {
        let (gate, goal, statuses) = (self.gate, self.model.goal, &self.model.unit.backends.statuses);
        let with_no_macros = |name: &[u8]| {
            let is_sources = sign_of(name).is_some_and(|(of, _)| of != goal.target) || goal.table.get(name).is_some();
            if is_sources { Macro::Undefined } else { Macro::Unknown }
        };
        let dead = Vec::from_iter(gate.outcomes(&with_no_macros).iter().map(|&taken| taken == Some(false)));
        let tests_version =
            gate.tested().any(|word| goal.table.get(word.spelling()).is_some_and(|row| row.value.is_some()));
        let tests_compiler =
            gate.chain().branches.iter().any(|&branch| statuses[branch].is_guarded && self.has_error[branch])
                && gate.tested().any(is_compiler);
        !gate.compares_arch() && (tests_version || tests_compiler) && self.has_fallback(&dead)
    }
}

fn is_compiler(word: Token) -> bool {
    matches!(sign_of(word.spelling()), Some((_, Sign::Compiler)))
}

fn report_frozen(pass: &mut Pass) {
    let (model, goal, conditionals) = (pass.model, pass.goal, &pass.unit.conditionals);
    for &chain in &model.choices.frozen {
        let line = model.source.line_of(conditionals.branches[conditionals.chains[chain].branches[0]].directive);
        let message = format!("the branch for {} doesn't convert, so {} takes the other", goal.source(), goal.target);
        let (mut finding, mut rewrite) =
            (model.finding(&VENDOR_BRANCH, line, message), pass.rewrite(line.first(), Intent::Edit));
        if line.tokens().any(is_compiler) {
            finding.is_guarded = true;
        } else {
            // The test counts on every other test of a version being rewritten, so that the macro stays undefined.
            let help =
                "test for the vendor here too, since the header defines a version's macro if any other file needs it";
            rewrite.if_left_out = Some(Finding { help: help.into(), ..finding.clone() }.into());
        }
        rewrite.findings.push(finding);
        pass.emit(rewrite);
    }
}
