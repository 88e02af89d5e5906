//! A project that has a build for HIP leaves out there the headers that HIP lacks. Its build for CUDA may still need them,
//! and the toolkit has them.

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::conditions::{WITH_CUDA_TYPES, omitted_branches, shield};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Branch, Token};

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Message(&["undeclared identifier"], restore)]).to(Vendor::Hip);

fn restore<'a>(pass: &mut Pass<'a, '_>, place: Token<'a>, _: &Message) {
    let source = &pass.file.source;
    let only_includes = |branch: &&Branch| {
        let mut tokens = source.slice(branch.body.clone()).tokens();
        tokens.all(|it| it.directive().is_some_and(|line| line.name == b"include"))
    };
    for branch in omitted_branches(pass.file).filter(|it| it.body.end <= place.at).filter(only_includes) {
        if pass.is_first_repair(source.name_of(branch.directive), "a condition") {
            shield(pass, branch.directive, WITH_CUDA_TYPES);
        }
    }
}
