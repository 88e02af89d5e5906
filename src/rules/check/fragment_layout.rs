//! This rule reports code that counts on where a fragment's elements are, under the support header that moves them.

use crate::base::{Concern, Lint, Severity, Vendor};
use crate::model::project::Fact;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::Names;
use crate::table::support::FAST_WMMA;

pub static RULE: Rule = Rule::new(Phase::Check, &[Trigger::Identifier(&Names::new(&["fragment"]), check)])
    .to(Vendor::Hip)
    .reports(&[&FRAGMENT_LAYOUT])
    .needs(&[&FAST_FRAGMENTS]);

/// A translation unit of the file has the support header that arranges a fragment's elements in its own way.
static FAST_FRAGMENTS: Fact<()> =
    Fact::derived(|project, _| project.graph.across_units(|file| project.summaries[file].includes_support(FAST_WMMA)));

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

fn check(pass: &mut Pass, ident: Token) {
    let file = pass.file;
    let is_first = || file.occurrences(b"fragment").find(|&it| file.is_live(it)) == Some(ident);
    if FAST_FRAGMENTS.holds(&pass.model.context.role)
        && is_first()
        && let Some(telling) = file.telling_fragment_use()
    {
        pass.report(&FRAGMENT_LAYOUT, telling, "this may count on NVIDIA's order of a fragment's elements".into());
    }
}
