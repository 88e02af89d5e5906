//! This rule renames the vendor's functions, types and constants.
//!
//! ```cuda
//! cudaError_t make(cudaEvent_t *event) { return cudaEventCreate(event, 0); }
//! ```
//! ```hip
//! hipError_t make(hipEvent_t *event) { return hipEventCreateWithFlags(event, 0); }
//! ```

use crate::base::is_identifier;
use crate::model::{Meaning, Use};
use crate::rules::common::lints::{AMBIGUOUS_NAME, OF_ROWS};
use crate::rules::common::rename::rename;
use crate::rules::common::{Intent, Pass, Phase, Rule, Trigger};
use crate::table::Kind;
use crate::table::names::HOST_BUILTINS;

pub static RULE: Rule = Rule::new(Phase::Names, &[Trigger::Row(Kind::NAMES, convert)]).reports(OF_ROWS);

fn convert<'a>(pass: &mut Pass<'a, '_>, used: Use<'a>) {
    let Use { token, row } = used;
    let lacks_call =
        || row.calls.iter().any(|call| call.none && token.arguments().is_some_and(|it| Some(it.len()) == call.args));
    let has_remark = row.rule.is_some()
        || row.needs.is_some()
        || row.support.is_some()
        || lacks_call()
        || row.untagged && token.tag().is_some();
    if !has_remark && !used.is_renamed() && row.is_plain_rename() {
        if row.kind != Kind::Keyword {
            pass.emit(pass.rewrite(token, Intent::Use(row)));
        }
        return;
    }
    // `dadd` is a function of CUDA's, and a likelier name for a variable.
    let is_variable =
        row.kind == Kind::Function && !used.is_distinctive() && token.call().is_none() && !token.is_imported();
    // A number or nothing can't stand where a macro is tested or defined.
    let is_misplaced =
        token.is_macro_name() && (row.kind == Kind::Keyword || !row.to.as_deref().is_some_and(is_identifier));
    let is_fine = HOST_BUILTINS.has(used.name()) && !pass.model.space(token).is_device_only();
    // The constant's own rewrite removes an enum that its counterpart isn't in.
    let is_removed = token
        .scoped_member()
        .and_then(|member| pass.goal.table.get(member.spelling()))
        .is_some_and(|it| it.unqualified && it.to.is_some());
    if is_variable || is_misplaced || is_fine || is_removed {
        return;
    }
    match pass.model.meaning(used) {
        Meaning::Vendors => rename(pass, used),
        Meaning::Unclear if used.is_renamed() => {
            let message = format!("both the project and {} declare `{}`", pass.goal.source(), token.shown());
            pass.report(&AMBIGUOUS_NAME, token, message);
        }
        Meaning::Projects if used.is_renamed() && is_declared_with_counterpart(pass, used) => {
            pass.emit(pass.rewrite(token, Intent::Own(row)))
        }
        Meaning::Projects | Meaning::Unclear => {}
    }
}

fn is_declared_with_counterpart(pass: &Pass, Use { token, row }: Use) -> bool {
    pass.file.declarations_of(token.spelling()).iter().any(|declared| declared.at == token.at)
        && row.to.as_ref().is_some_and(|to| pass.file.declares(to.as_bytes()))
}
