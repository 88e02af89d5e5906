//! nvcc takes `__restrict__` before the star, and clang doesn't. It is only a hint, so it can go.
//!
//! ```cuda
//! __global__ void clear(float __restrict__ *p) {}
//! ```
//! ```hip
//! __global__ void clear(float *p) {}
//! ```

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::Names;

static HINTS: Names = Names::new(&["__restrict__", "__restrict"]);

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[Trigger::Identifier(&HINTS, before_star), Trigger::Message(&["restrict requires a pointer"], refused)],
)
.to(Vendor::Hip);

fn before_star<'a>(pass: &mut Pass<'a, '_>, hint: Token<'a>) {
    let is_pointer =
        || hint.statement_so_far().tokens().rfind(|it| !it.reads("const")).is_some_and(|it| it.is_any(b"*"));
    if hint.next().is_any(b"*") && !is_pointer() && !hint.is_directive_operand() {
        remove(pass, hint);
    }
}

/// Beside the name of a type, only the compiler knows whether that is a pointer.
fn refused<'a>(pass: &mut Pass<'a, '_>, place: Token<'a>, _: &Message) {
    if HINTS.has(place.spelling()) {
        remove(pass, place);
    }
}

fn remove<'a>(pass: &mut Pass<'a, '_>, hint: Token<'a>) {
    let mut rewrite = pass.reshape(hint, "`__restrict__` on what is no pointer");
    rewrite.replace_spaced(hint, "");
    pass.emit(rewrite);
}
