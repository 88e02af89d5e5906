//! clang takes a lambda's execution space after its parameters too, and nvcc only before them.
//!
//! ```hip
//! void run() { each([=](int at) __device__ { clear(at); }); }
//! ```
//! ```cuda
//! void run() { each([=] __device__ (int at) { clear(at); }); }
//! ```

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::EXECUTION_SPACES;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Name(&EXECUTION_SPACES, move_ahead)]).to(Vendor::Cuda);

fn move_ahead<'a>(pass: &mut Pass<'a, '_>, Use { token: first, .. }: Use<'a>) {
    let Some(open) = first.previous().bracket().filter(|_| first.previous().is_any(b")")) else { return };
    let captures = open.previous().bracket().filter(|_| open.previous().is_any(b"]"));
    if captures.is_none_or(|captures| captures.previous().reads("operator")) {
        return;
    }
    let is_space = |ident: &Token| EXECUTION_SPACES.has(ident.spelling());
    let spaces = Vec::from_iter(std::iter::successors(Some(first), |ident| Some(ident.next())).take_while(is_space));
    let mut rewrite = pass.reshape(first, "an execution space after a lambda's parameters");
    rewrite.insert_before(open, format!(" {} ", Vec::from_iter(spaces.iter().map(|ident| ident.shown())).join(" ")));
    spaces.into_iter().for_each(|ident| rewrite.replace_spaced(ident, ""));
    pass.emit(rewrite);
}
