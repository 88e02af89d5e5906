//! nvcc only warns where a function for both execution spaces calls one for the host, and clang stops.

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::lints::DIALECT;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::{HOST_FUNCTIONS, Names};

pub static RULE: Rule =
    Rule::new(Phase::Check, &[Trigger::Name(&Names::new(&["__host__"]), check)]).to(Vendor::Hip).reports(&[&DIALECT]);

fn check(pass: &mut Pass, Use { token, .. }: Use) {
    let file = pass.file;
    // clang compiles any other function for the device only if a kernel calls it.
    let is_lazy = |ident: Token| {
        // A macro may stand for any of these.
        matches!(
            ident.spelling(),
            b"template" | b"static" | b"constexpr" | b"inline" | b"__inline__" | b"__forceinline__"
        ) || pass.model.context.closure.macro_space(ident.spelling()).is_some()
    };
    let Some(function) = token
        .headed_function()
        .filter(|it| it.head.has_identifier("__device__") && !it.head.identifiers().any(is_lazy))
    else {
        return;
    };
    if token.scope() != crate::syntax::Scope::Namespace || token.is_in_anonymous_namespace() {
        return;
    }
    let is_for_host = |name: Token| {
        let all = file.declarations_of(name.spelling());
        let lacks_device = |at: usize| {
            let head = file
                .source
                .token(at)
                .specified_function()
                .filter(|head| !head.specifiers().has_identifier("constexpr"));
            head.and_then(|head| pass.model.context.closure.space(head)).is_some_and(|space| !space.device)
                && file.conditionals.is_unconditional(at)
        };
        let is_declared_for_device = || pass.model.context.closure.prototypes(name.spelling()).next().is_some();
        if all.is_empty() {
            HOST_FUNCTIONS.has(name.spelling())
        } else {
            name.is_called()
                && all.iter().all(|declared| lacks_device(declared.at))
                && !is_declared_for_device()
                && pass.goal.table.get(name.spelling()).is_none()
        }
    };
    let branch = file.conditionals.branch_at(token.at);
    let mut names = function
        .body()
        .identifiers()
        .filter(|ident| !ident.is_member_access() && file.conditionals.branch_at(ident.at) == branch);
    if let Some(name) =
        names.find(|&name| (name.is_called() || HOST_FUNCTIONS.has(name.spelling())) && is_for_host(name))
    {
        pass.report(
            &DIALECT,
            name,
            format!("`{}` is for the host, and this function is for the device too", name.shown()),
        )
        .help = "put the call under `#ifndef __HIP_DEVICE_COMPILE__`, or make the function `inline`".into();
    }
}
