use crate::base::{Concern, Lint, Severity, Vendor};
use crate::model::{Meaning, Use};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::Kind;
use crate::table::names::DEVICE_HEAP_FUNCTIONS;
use crate::table::support::DEVICE_HEAP;

pub static RULE: Rule =
    Rule::new(Phase::Check, &[Trigger::Row(&[Kind::Function], check_call), Trigger::Launch(check_launch)])
        .to(Vendor::Hip)
        .reports(&[&DYNAMIC_PARALLELISM]);

static DYNAMIC_PARALLELISM: Lint = Lint {
    name: "dynamic-parallelism",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "have the kernel record the work, and launch it from the host",
    explanation: "A kernel launches another, or calls the runtime. HIP does both from the host only.",
    example: Some((Vendor::Hip, "__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }")),
};

fn check_call<'a>(pass: &mut Pass<'a, '_>, used: Use<'a>) {
    let Use { token, row } = used;
    let is_runtime_call = used.name().starts_with(b"cuda")
        && token.is_called()
        && row.signatures.first().is_some_and(|signature| signature.contains("cudaError_t"));
    if !is_runtime_call || !pass.model.space(token).is_device_only() || pass.model.meaning(used) != Meaning::Vendors {
        return;
    }
    if DEVICE_HEAP_FUNCTIONS.has(used.name()) {
        pass.require(DEVICE_HEAP, token, &format!("`{}` in a kernel", token.shown()));
    } else {
        let message = format!("device code calls `{}`, which HIP has on the host only", token.shown());
        pass.report(&DYNAMIC_PARALLELISM, token, message);
    }
}

fn check_launch(pass: &mut Pass, open: Token) {
    if pass.model.space(open).is_device_only() && open.launch().is_some() {
        pass.report(&DYNAMIC_PARALLELISM, open, "device code launches a kernel".into());
    }
}
