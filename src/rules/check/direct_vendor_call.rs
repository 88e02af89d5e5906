use crate::base::{Concern, Lint, Severity};
use crate::model::{Meaning, Use};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::table::Kind;

pub static RULE: Rule = Rule::new(Phase::Check, &[Trigger::Row(&[Kind::Function, Kind::Type, Kind::Constant], check)])
    .reports(&[&DIRECT_VENDOR_CALL]);

static DIRECT_VENDOR_CALL: Lint = Lint {
    name: "direct-vendor-call",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "use the neutral header's name, so that the code builds for both vendors",
    explanation: "The project has a neutral header, and this code names one vendor's API outside it. The header is the \
        one that `neutral-header` in `gpuport.toml` names, or one from `gpuport header` in the style prefix, namespace \
        or traits.",
    example: None,
};

fn check(pass: &mut Pass, used: Use) {
    let Some(header) = &pass.model.context.surroundings.neutral_header else { return };
    if used.is_renamed()
        && (!used.name().starts_with(b"__") || used.row.support.is_some())
        && pass.model.meaning(used) == Meaning::Vendors
    {
        let message =
            format!("`{}` is {}'s own name, and the project has {header}", used.token.shown(), pass.goal.source());
        pass.report(&DIRECT_VENDOR_CALL, used.token, message);
    }
}
