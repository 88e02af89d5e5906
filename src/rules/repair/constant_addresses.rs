//! hipcc copies a `constexpr` variable to the device when a kernel takes its address or binds a reference to it. nvcc doesn't.

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::support::{Helper, LENIENCY};

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Message(&["is undefined in device code"], copy)]).to(Vendor::Cuda);

const COPY: Helper = LENIENCY.helper("GPUPORT_CONSTANT");
const WHAT: &str = "a constant of the host's whose address a kernel takes";

/// nvcc may point at the statement and not at the name.
fn copy<'a>(pass: &mut Pass<'a, '_>, place: Token<'a>, message: &Message) {
    let Some(name) = message.quoted().next().and_then(|name| name.rsplit("::").next()) else { return };
    let statement = place.enclosing_calls().last().unwrap_or(place).statement();
    let is_array = |it: &Token| it.subscript().is_some();
    for name in statement.tokens().filter(|it| it.reads(name) && !it.is_member_access() && !is_array(it)) {
        if let Some(constant) = name.postfix().filter(|_| pass.is_first_repair(name, WHAT)) {
            let mut rewrite = pass.reshape(name, WHAT);
            if rewrite.require(LENIENCY, WHAT) {
                rewrite.call(COPY, *constant);
            }
            pass.emit(rewrite);
        }
    }
}
