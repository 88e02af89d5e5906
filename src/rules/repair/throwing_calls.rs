//! nvcc lets a kernel call a `constexpr` function of the standard library that may throw, such as `optional::value`.
//! clang does so only if the function that throws is declared for the GPU, ahead of the library's headers.

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Step, Trigger};
use crate::syntax::Token;
use crate::table::support::DIALECT;

// The error itself is in the library, and only its notes lead to the user's code.
pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Message(&["called by '"], declare)]).to(Vendor::Hip);

const WHAT: &str = "a call in a kernel that may throw";

fn declare<'a>(pass: &mut Pass<'a, '_>, token: Token<'a>, message: &Message) {
    if message.context.contains("reference to __host__ function '__throw_") && pass.is_first_repair(token.to(0), WHAT) {
        let mut rewrite = pass.reshape(token, WHAT);
        if rewrite.require(DIALECT, WHAT) {
            rewrite.steps.push(Step::SupportFirst);
        }
        pass.emit(rewrite);
    }
}
