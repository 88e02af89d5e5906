//! This rule reports code that counts on the threads of a wavefront running their branches apart.

use crate::base::{Concern, Lint, Severity, Vendor};
use crate::model::{Use, Varies};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Form, Node};
use crate::table::Kind;
use crate::table::names::MASKED_FUNCTIONS;
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule::new(Phase::Check, &[Trigger::Rows(&[Kind::Function], check_meetings)])
    .to(Vendor::Hip)
    .reports(&[&DIVERGENT_SYNC]);

static DIVERGENT_SYNC: Lint = Lint {
    name: "divergent-sync",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "choose the value in the branches, and make one call after them",
    explanation: "On NVIDIA's GPUs, `_sync` calls in two branches wait for each other and exchange values. A wavefront runs \
        the branches one after the other, so each call sees only its own lanes.",
    example: Some((
        Vendor::Hip,
        "__device__ int swap(int a, int b) {\n  if (threadIdx.x % 2) return __shfl_xor_sync(~0u, a, 1);\n  else return __shfl_xor_sync(~0u, b, 1);\n}",
    )),
};

fn check_meetings(pass: &mut Pass, functions: &[Use]) {
    let file = pass.file;
    // The set pairs each condition with the functions that its first branch calls.
    let mut waiting = FxHashSet::default();
    for name in functions
        .iter()
        .map(|used| used.token)
        .filter(|name| MASKED_FUNCTIONS.has(name.spelling()) || name.reads("__syncwarp"))
    {
        let mask =
            name.arguments().and_then(|arguments| arguments.first().map_or(Some(-1), |&mask| file.constant(mask)));
        // Only a function with two branches is worth a parse.
        let has_else = || name.function().is_none_or(|it| it.body().has_identifier("else"));
        let node = (matches!(mask, Some(-1 | 0xffff_ffff)) && has_else()).then(|| file.node_at(name)).flatten();
        let Some((test, is_else)) = node.and_then(innermost_condition) else { continue };
        let key = (test.tokens().first().at, name.spelling());
        if !is_else {
            waiting.insert(key);
        } else if waiting.contains(&key) && pass.model.variation(test) >= Varies::AsIndex {
            pass.report(
                &DIVERGENT_SYNC,
                name,
                format!("this `{}` must meet the one in the other branch", name.shown()),
            );
        }
    }
}

/// This gives the test of the innermost branch around a node, and tells whether that is the second branch.
fn innermost_condition(node: Node) -> Option<(Node, bool)> {
    node.ancestors().find_map(|it| match it.form() {
        Form::If { test, then, .. } | Form::Switch { test, body: then } if !test.contains(node) => {
            Some((test, !then.contains(node)))
        }
        _ => None,
    })
}
