//! Handles that are integers in CUDA and pointers in HIP, where code gives them a number.
//!
//! ```cuda
//! cufftHandle plan = -1;
//! ```
//! ```hip
//! hipfftHandle plan = (hipfftHandle)-1;
//! ```

use crate::base::Vendor;
use crate::model::types::Origin;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Token, TokenKind};
use crate::table::names::INTEGER_HANDLES;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::File(cast_all)]).to(Vendor::Hip);

fn cast_all(pass: &mut Pass) {
    let (model, file) = (pass.model, pass.file);
    if !file.uses().any(|used| INTEGER_HANDLES.has(used.name()))
        && !INTEGER_HANDLES.spellings.iter().any(|name| model.context.closure.has_value_of(name))
    {
        return;
    }
    let numbers = file.source.all_of(TokenKind::Number).filter(|token| file.is_live(*token));
    for number in numbers.filter(|number| number.next().is_any(b";,)}&|?")) {
        let first = if number.previous().is_any(b"-~") { number.previous() } else { number };
        let Some((handle, operator)) = partner(first) else { continue };
        let Origin::Vendors(kind) = model.origin_of(handle) else { continue };
        let Some(to) =
            pass.goal.table.get(&kind).filter(|_| INTEGER_HANDLES.has(&kind)).and_then(|row| row.to.as_ref())
        else {
            continue;
        };
        let mut rewrite = pass.reshape(number, "a number in a handle");
        match handle.postfix() {
            Some(value) if operator.is_any(b"<>") && !value.is_cast() => rewrite.prefix(*value, "(long long)"),
            _ if operator.is_any(b"<>") || first.integer() == Some(0) => continue,
            _ => rewrite.prefix(first.through(number), format!("({to})")),
        }
        pass.emit(rewrite);
    }
}

/// The last token of what a value is given to or compared with, and the first of the operator.
fn partner(value: Token) -> Option<(Token, Token)> {
    let sign = value.previous();
    let operator = if sign.is_any(b"=") && sign.previous().is_any(b"=!<>") { sign.previous() } else { sign };
    let left = operator.previous();
    // In a constructor's list, as `plan(-1)`, and in braces.
    let is_initialized = sign.is_any(b"({")
        && value.rest_of_statement().len() <= 2
        && (sign.is_any(b"{") || left.previous().is_any(b":,"));
    ((operator.is_any(b"=!<>") || is_initialized) && (left.is_identifier() || left.is_any(b"]")))
        .then_some((left, operator))
}
