//! Some handles are integers in CUDA and pointers in HIP, so code that gives them a number needs a cast.
//!
//! ```cuda
//! cufftHandle plan = -1;
//! ```
//! ```hip
//! hipfftHandle plan = (hipfftHandle)-1;
//! ```

use crate::base::Vendor;
use crate::model::Origin;
use crate::rules::common::{Part, Pass, Phase, Rule, Trigger, code};
use crate::syntax::{Expr, Token, TokenKind};
use crate::table::names::INTEGER_HANDLES;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::File(cast_all)]).to(Vendor::Hip);

fn cast_all(pass: &mut Pass) {
    let (model, file) = (pass.model, pass.file);
    if !file.uses().any(|used| INTEGER_HANDLES.has(used.name()))
        && !INTEGER_HANDLES.spellings.iter().any(|name| model.context.closure.has_value_of(name))
    {
        return;
    }
    for number in
        file.source.all_of(TokenKind::Number).filter(|token| file.is_live(*token)).filter_map(Token::expression)
    {
        let value = number.user().filter(|_| matches!(number.operation(), Some(("-" | "~", None)))).unwrap_or(number);
        let (handle, is_ordered) = match (value.destination(), value.operation()) {
            (Some(handle), _) => (handle, false),
            (_, Some(("==" | "!=", Some(handle)))) => (handle.tokens(), false),
            (_, Some(("<" | ">" | "<=" | ">=", Some(handle)))) => (handle.tokens(), true),
            _ => continue,
        };
        let Origin::Vendors(kind) = model.origin_of(handle.last()) else { continue };
        let row = pass.goal.table.get(&kind).filter(|_| INTEGER_HANDLES.has(&kind) && Expr(handle).is_postfix());
        let Some(to) = row.and_then(|row| row.to.clone()) else { continue };
        let mut rewrite = pass.reshape(number.tokens().last(), "a number in a handle");
        match value.integer() {
            _ if is_ordered => rewrite.prefix(handle, "(long long)"),
            Some(0) => continue,
            _ => rewrite.prefix(value.tokens(), code!["(", Part::Api(to), ")"]),
        }
        pass.emit(rewrite);
    }
}
