//! nvcc compiles preprocessed text, so a macro may expand to a `#pragma`. clang wants `_Pragma`.
//!
//! ```cuda
//! #define FLATTEN #pragma unroll
//! ```
//! ```hip
//! #define FLATTEN _Pragma("unroll")
//! ```

use crate::base::Vendor;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::Names;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Identifier(&Names::new(&["unroll", "nounroll"]), convert)]).to(Vendor::Hip);

fn convert<'a>(pass: &mut Pass<'a, '_>, ident: Token<'a>) {
    let source = &pass.file.source;
    let Some(body) = source.define_at(ident.at).map(|define| source.slice(define.body)) else { return };
    let lead = body.first().until(ident);
    if lead.squeezed() == b"#pragma" && !body.text().contains(&b'"') {
        let text = ident.through(body.last()).on_one_line(Token::shown);
        let mut rewrite = pass.reshape(ident, "a macro that expands to `#pragma`");
        rewrite.replace_bytes(body.span(), format!("_Pragma(\"{text}\")"));
        pass.emit(rewrite);
    }
}
