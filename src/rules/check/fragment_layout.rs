//! Code that counts on where a fragment's elements are, under the support header that moves them.

use crate::base::lint::{Concern, Lint};
use crate::base::{Severity, Vendor};
use crate::rules::common::{Pass, Phase, Rule, Wake};
use crate::syntax::Token;
use crate::table::names::Names;

pub static RULE: Rule = Rule {
    phase: Phase::Check,
    target: Some(Vendor::Hip),
    wakes: &[Wake::Word(&Names::new(&["fragment"]), check)],
    reports: &[&FRAGMENT_LAYOUT],
};

static FRAGMENT_LAYOUT: Lint = Lint {
    name: "fragment-layout",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "include gpuport/wmma.h in place of gpuport/fast_wmma.h",
    explanation: "`fast_wmma.h` gives a fragment's elements to other lanes than NVIDIA's GPUs do. gpuport chooses it where no \
        code can tell, and reports code that came later and may.",
    example: Some((
        Vendor::Hip,
        "#include \"gpuport/fast_wmma.h\"\n__device__ float first(wmma::fragment<wmma::accumulator, 16, 16, 16, float> &c) { return c.x[0]; }",
    )),
};

fn check(pass: &mut Pass, word: Token) {
    let unit = pass.unit;
    let is_first = || unit.occurrences(b"fragment").find(|&it| unit.is_live(it)) == Some(word);
    if pass.model.context.role.has_fast_fragments
        && is_first()
        && let Some(telling) = unit.telling_fragment_use()
    {
        pass.report(&FRAGMENT_LAYOUT, telling, "this may count on NVIDIA's order of a fragment's elements".into());
    }
}
