//! A project that has a build for HIP leaves out there the operators that HIP's own types have, and the headers that HIP
//! lacks. Its build for CUDA gets CUDA's types and headers from the toolkit, and still needs both.

use crate::base::Vendor;
use crate::model::{Message, sign_of};
use crate::rules::common::{Intent, Pass, Phase, Rule, Trigger};
use crate::syntax::{Branch, Scope, Token};
use crate::table::facts::Sign;

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[Trigger::Message(&["invalid operands to binary", "invalid argument type", "undeclared identifier"], restore)],
)
.to(Vendor::Hip);

fn restore<'a>(pass: &mut Pass<'a, '_>, place: Token<'a>, _: &Message) {
    let (file, source) = (pass.file, &pass.file.source);
    // A macro or a member could give this translation unit another meaning than the others have.
    let only_declares = |branch: &&Branch| {
        let (body, mut lines) = (source.slice(branch.body.clone()), source.directives());
        let has_other_lines = lines.any(|it| branch.body.contains(&it.start) && it.name != b"include");
        let is_wanted = body.has_identifier("operator") || source.has_directive(&branch.body);
        is_wanted && !has_other_lines && source.token(branch.directive.start).scope() != Scope::Class
    };
    let lone = file.conditionals.chains.iter().filter(|it| it.branches.len() == 1 && it.tokens.end <= place.at);
    let omitted = lone.map(|it| it.branches[0]).filter(|&it| file.backends.statuses[it].is_foreign);
    for branch in Vec::from_iter(omitted.map(|it| &file.conditionals.branches[it]).filter(only_declares)) {
        for name in source.operands_of(branch.directive).identifiers() {
            let is_targets = matches!(sign_of(name.spelling()), Some((Vendor::Hip, Sign::Compiler | Sign::Platform)));
            if is_targets && pass.is_first_repair(name, "a condition") {
                let mut rewrite = pass.reshape(name, "declarations that the project leaves out for HIP");
                rewrite.intent = Intent::Shield;
                rewrite.replace(name, "GPUPORT_NEVER_DEFINED");
                pass.emit(rewrite);
            }
        }
    }
}
