//! A `__host__ __device__` function may call one that only one of the two has. nvcc lets that pass, and the program ends if
//! the other gets there. clang refuses it.

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Form, Node, Token};
use crate::table::names::HOST_FUNCTIONS;
use crate::table::support::{Helper, SPACES};

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[Trigger::Message(&["reference to __device__ function", "reference to __host__ function"], guard)],
)
.to(Vendor::Hip);

const ON_DEVICE: Helper = SPACES.helper("GPUPORT_ON_DEVICE");
const ON_HOST: Helper = SPACES.helper("GPUPORT_ON_HOST");
const WHAT: &str = "a call that only the host or only the device can make";

fn guard<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>, message: &Message) {
    let is_callee = |quoted: &str| quoted.split('<').next().is_some_and(|it| name.reads(it));
    // clang points at the sign of an operator, or at the start of what is called or subscripted.
    let is_operation = |it: &Node| {
        matches!(
            it.form(),
            Form::Binary { .. }
                | Form::Unary { .. }
                | Form::Assignment { .. }
                | Form::Subscript { .. }
                | Form::Call { .. }
        )
    };
    let operation = || {
        name.node()?
            .outwards()
            .find(is_operation)
            .filter(|_| message.text.contains("function 'operator"))
            .map(Node::tokens)
    };
    let call = name.call().filter(|_| message.quoted().any(is_callee)).map(|call| *call.whole()).or_else(operation);
    let Some(call) = call.filter(|_| message.text.contains("in __host__ __device__")) else { return };
    let is_for_device = message.text.contains("reference to __device__");
    // CUDA may have a library's function in both spaces, and then the call must work.
    let is_known = !message.declarations.is_empty()
        || if is_for_device {
            name.spelling().starts_with(b"__") || name.spelling().starts_with(b"atomic")
        } else {
            HOST_FUNCTIONS.has(name.spelling())
        };
    let mut rewrite = pass.reshape(name, WHAT);
    if is_known && rewrite.require(SPACES, WHAT) {
        rewrite.call(if is_for_device { ON_DEVICE } else { ON_HOST }, call);
    }
    pass.emit(rewrite);
}
