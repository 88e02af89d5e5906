//! hipcc takes a kernel that is a static member. For nvcc it becomes a device function, and its name a pointer to a kernel that
//! calls that.

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Trigger, code};
use crate::syntax::{Function, Head, Token};
use crate::table::support::{Helper, LENIENCY};

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Message(&["cannot be a member function"], move_out)]).to(Vendor::Cuda);

const KERNEL: Helper = LENIENCY.helper("GPUPORT_MEMBER_KERNEL");
const WHAT: &str = "a kernel that is a member";

fn move_out<'a>(pass: &mut Pass<'a, '_>, place: Token<'a>, _: &Message) {
    let head = place.enclosing_calls().last().unwrap_or(place).statement();
    let Some(attribute) = head.outer().find(|it| it.reads("__global__")) else { return };
    // A pointer can't stand for a template, and a device function takes no launch bounds.
    let is_plain = |it: &Head| !it.is_template() && !head.has_identifier("__launch_bounds__");
    let Some(name) = attribute.specified_function().filter(is_plain).map(|it| it.name) else { return };
    let Some(whole) = attribute.headed_function().and_then(Function::whole) else { return };
    let mut rewrite = pass.reshape(attribute, WHAT);
    if rewrite.require(LENIENCY, WHAT) {
        rewrite.replace(attribute, "__device__");
        rewrite.insert_after(name, "_body");
        rewrite.insert_after(whole.last(), code![" ", KERNEL, "(", name, ", ", name, "_body);"]);
    }
    pass.emit(rewrite);
}
