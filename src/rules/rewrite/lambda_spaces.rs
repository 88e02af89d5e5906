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
use crate::syntax::{Form, Node, Token};
use crate::table::names::EXECUTION_SPACES;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Name(&EXECUTION_SPACES, move_ahead)]).to(Vendor::Cuda);

fn move_ahead<'a>(pass: &mut Pass<'a, '_>, Use { token: first, .. }: Use<'a>) {
    let parameters = Some(first.previous()).filter(|close| close.is_any(b")")).and_then(Token::node);
    let is_lambdas = |list: &Node| list.ancestors().nth(1).is_some_and(|it| matches!(it.form(), Form::Lambda));
    let Some(open) = parameters.filter(is_lambdas).map(|list| list.tokens().first()) else { return };
    let spaces =
        Vec::from_iter(first.rest_of_statement().tokens().take_while(|it| EXECUTION_SPACES.has(it.spelling())));
    let mut rewrite = pass.reshape(first, "an execution space after a lambda's parameters");
    rewrite.insert_before(open, format!(" {} ", Vec::from_iter(spaces.iter().map(|ident| ident.shown())).join(" ")));
    spaces.into_iter().for_each(|ident| rewrite.replace_spaced(ident, ""));
    pass.emit(rewrite);
}
