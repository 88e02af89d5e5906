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

use crate::base::{Concern, Finding, Lint, Severity, Vendor};
use crate::model::project::Fact;
use crate::model::{ARCH, Choices, Gate, Model, header_of_level, level_of_header, sign_of};
use crate::rules::common::lints::PASTED_NAME;
use crate::rules::common::{Intent, Pass, Phase, Rule, Step, Trigger};
use crate::syntax::{Macro, Token, TokenKind, TokenRange};
use crate::table::facts::{ARCH_LEVEL, Sign};
use crate::table::names::IDLE_CALLS;
use crate::table::support::{CAPABILITY, Helper};

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[Trigger::Afterwards(choose), Trigger::File(report_frozen), Trigger::File(mark_left_out)],
)
.reports(&[&VENDOR_BRANCH])
.needs(&[&EARLIER_ARCH]);

/// An earlier run has had the whole tree count as this older architecture. It is 0 if none has.
static EARLIER_ARCH: Fact<(), u16> = Fact::derived(|project, files| {
    let levels = project.summaries.iter().flat_map(|it| &it.includes).filter_map(|it| level_of_header(&it.path));
    vec![levels.min().unwrap_or(0) as u16; files.len()]
});

const LEFT_OUT: Helper = CAPABILITY.helper("GPUPORT_LEFT_OUT");

static VENDOR_BRANCH: Lint = Lint {
    name: "vendor-branch",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "check that the other branch works on a GPU, or add a branch for the target",
    explanation: "Code under a test of the vendor's compiler or version doesn't convert, and the conditional has another that computes something. \
        gpuport leaves the test as it is, so the target compiles that other branch.",
    example: Some((
        Vendor::Hip,
        "__device__ unsigned place() {\n  unsigned r = 0;\n#ifdef __CUDACC__\n  asm(\"mov.u32 %0, %%envreg3;\" : \"=r\"(r));\n#else\n  r = 1;\n#endif\n  return r;\n}",
    )),
};

/// A trial tests one chain. `has_error` says which branches of the file have errors.
struct Trial<'a, 'e> {
    model: &'a Model<'a>,
    gate: Gate<'a>,
    has_error: &'e [bool],
}

/// Inner chains go first, since they may cure outer ones.
fn choose<'a>(model: &'a Model<'a>, findings: &[Finding], choices: &mut Choices) {
    let (conditionals, backends) = (&model.file.conditionals, &model.file.backends);
    let mut has_error = vec![false; conditionals.branches.len()];
    // A pasted name is known only until its macro is converted, so a second run would choose otherwise.
    for finding in findings.iter().filter(|it| it.severity == Severity::Error && it.rule.name != PASTED_NAME.name) {
        if let Some(branch) = conditionals.branch_at(model.source.token_from(finding.span.start)) {
            has_error[branch] = !backends.statuses[branch].is_foreign;
        }
    }
    let earlier = Some(EARLIER_ARCH.value(&model.context.role).into()).filter(|&level| level != 0);
    let tree_arch = [earlier, model.context.surroundings.arch].into_iter().flatten().min();
    if !has_error.contains(&true) && tree_arch.is_none() {
        return;
    }
    for (index, chain) in conditionals.chains.iter().enumerate().rev() {
        let trial = Trial { model, gate: model.file.gate(index), has_error: &has_error };
        let may_choose = !backends.is_dual[index];
        let is_lowered = |&level: &i64| may_choose && trial.differs_at(level) && trial.has_code_at(level);
        if let Some(level) = tree_arch.filter(is_lowered) {
            choices.levels.push((index, level));
            choices.agreed.push(index);
        } else if !trial.fails(&trial.dead_at(model.goal.level)) {
            continue;
        } else if let Some(level) = trial.older_level().filter(|_| may_choose) {
            choices.levels.push((index, level));
            choices.agreed.extend(trial.concerns_host(level).then_some(index));
        } else if may_choose && trial.may_stay() {
            choices.frozen.push(index);
        } else if let Some(parent) = conditionals.branches[chain.branches[0]].parent {
            has_error[parent] = true;
        }
    }
    choices.levels.reverse();
    choices.agreed.reverse();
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

    /// A kernel that does nothing where its only real branch is skipped would be silently wrong.
    fn has_fallback(&self, dead: &[bool]) -> bool {
        let code = |branch: usize| self.gate.source.slice(self.gate.conditionals.branches[branch].body.clone());
        self.works(dead) && self.any_taken(dead, |branch| !is_stub(self.model, code(branch)))
    }

    fn dead_on_device(&self, level: i64) -> Vec<bool> {
        let taken = self.gate.outcomes(&|name| if name == ARCH.as_bytes() { Macro::Is(level) } else { Macro::Unknown });
        Vec::from_iter(taken.iter().zip(self.dead_at(level)).map(|(&taken, dead)| dead || taken == Some(false)))
    }

    fn differs_at(&self, level: i64) -> bool {
        self.gate.compares_arch() && self.dead_on_device(level) != self.dead_on_device(self.model.goal.level)
    }

    fn has_code_at(&self, level: i64) -> bool {
        self.works(&self.dead_at(level)) && self.has_fallback(&self.dead_on_device(level))
    }

    /// This picks the newest architecture whose branch converts. One with no code will do if the host can avoid it.
    fn older_level(&self) -> Option<i64> {
        let levels = ARCH_LEVEL
            .iter()
            .map(|level| level.number)
            .filter(|&level| level < self.model.goal.level && self.gate.compares_arch());
        let may_be_avoided = |&level: &i64| {
            self.model.context.role.tree_reads_capability
                && self.works(&self.dead_at(level))
                && !emptied_functions(self.model, self.gate, level).is_empty()
        };
        levels.clone().find(|&level| self.has_code_at(level)).or_else(|| levels.clone().find(may_be_avoided))
    }

    /// A helper's branch for very old GPUs says nothing of what the host supports, and one for a whole kernel does.
    fn concerns_host(&self, level: i64) -> bool {
        let is_kernel = |brace: Token| self.model.space(brace).is_kernel;
        self.model.context.role.tree_reads_capability
            && (level == ARCH_LEVEL[1].number
                || !self.has_code_at(level)
                || function_filled_by(self.model, self.gate).is_some_and(is_kernel))
    }

    /// This holds if the conditions can stay the source vendor's, so that the target takes the branch for neither.
    fn may_stay(&self) -> bool {
        let (gate, goal, statuses) = (self.gate, self.model.goal, &self.model.file.backends.statuses);
        let with_no_macros = |name: &[u8]| {
            let is_sources = sign_of(name).is_some_and(|(of, _)| of != goal.target) || goal.table.get(name).is_some();
            if is_sources { Macro::Undefined } else { Macro::Unknown }
        };
        let dead = Vec::from_iter(gate.outcomes(&with_no_macros).iter().map(|&taken| taken == Some(false)));
        let tests_version =
            gate.tested().any(|ident| goal.table.get(ident.spelling()).is_some_and(|row| row.value.is_some()));
        let tests_compiler =
            gate.chain().branches.iter().any(|&branch| statuses[branch].is_guarded && self.has_error[branch])
                && gate.tested().any(is_compiler);
        !gate.compares_arch() && (tests_version || tests_compiler) && self.has_fallback(&dead)
    }
}

/// A stub at most stops the kernel or returns a literal.
fn is_stub(model: &Model, code: TokenRange) -> bool {
    let is_in_function =
        |token: &Token| model.file.body_at(*token).is_some_and(|body| !body.is_macro && body.code.start < token.at);
    let is_excused = |token: &Token| token.enclosing_calls().any(|callee| IDLE_CALLS.has(callee.spelling()));
    let computes = |token: Token| match token.spelling() {
        b"return" => token.rest_of_statement().tokens().any(|it| it.is_identifier() && it != token),
        b"asm" | b"__asm__" => !token.rest_of_statement().text().windows(5).any(|text| text == b"\"trap"),
        ident if token.kind() == TokenKind::Identifier => {
            let is_statement = token.statement().len() == 1 && token.statement().following().is_any(b";");
            (token.is_called() || is_statement) && !IDLE_CALLS.has(ident) && ident != b"volatile" || token.is_assigned()
        }
        _ => token.is_any(b"=+"),
    };
    let mut statements = code.tokens().filter(is_in_function).peekable();
    (code.is_empty() || statements.peek().is_some()) && !statements.filter(|it| !is_excused(it)).any(computes)
}

/// The result is the opening brace of the function that has no code outside a chain.
fn function_filled_by<'a>(model: &Model<'a>, gate: Gate<'a>) -> Option<Token<'a>> {
    let (source, chain) = (model.source, &gate.chain().tokens);
    let body = model.file.body_at(source.token(chain.start)).filter(|body| body.code.start < chain.start)?;
    let outside =
        [source.token(body.code.start).contents()?.first().at..chain.start, chain.end..body.code.end.max(chain.end)];
    outside.into_iter().all(|code| is_stub(model, source.slice(code))).then(|| source.token(body.code.start))
}

/// The list has the opening braces of the functions that a chain leaves with nothing to do on an older architecture.
fn emptied_functions<'a>(model: &'a Model<'a>, gate: Gate<'a>, level: i64) -> Vec<Token<'a>> {
    let trial = Trial { model, gate, has_error: &vec![false; gate.conditionals.branches.len()] };
    let dead = trial.dead_on_device(level);
    if trial.has_fallback(&dead) {
        return Vec::new();
    }
    let is_inside = |&start: &usize| trial.any_taken(&dead, |it| gate.conditionals.branches[it].body.contains(&start));
    let stubs = model.file.bodies().filter(|body| !body.is_macro).map(|body| body.code.start).filter(is_inside);
    stubs.map(|start| model.source.token(start)).chain(function_filled_by(model, gate)).collect()
}

/// A host that launches such a function after all must hear of it.
fn mark_left_out(pass: &mut Pass) {
    let model = pass.model;
    for &chain in &model.choices.agreed {
        let level = model.choices.level(chain, model.goal);
        for brace in emptied_functions(model, model.file.gate(chain), level) {
            let mut rewrite = pass.reshape(brace, "a function that has no code for AMD's GPUs");
            rewrite.support = header_of_level(level);
            pass.emit(rewrite.with(Step::FirstStatement(brace, LEFT_OUT)));
        }
    }
}

fn is_compiler(ident: Token) -> bool {
    matches!(sign_of(ident.spelling()), Some((_, Sign::Compiler)))
}

fn report_frozen(pass: &mut Pass) {
    let (model, goal, conditionals) = (pass.model, pass.goal, &pass.file.conditionals);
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
