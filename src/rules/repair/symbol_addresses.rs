//! With a default stream for each thread, HIP's copies to and from a symbol take only its address. CUDA's take that too.

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use bstr::ByteSlice;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Message(&["Symbol_spt'", "SymbolAsync_spt'"], take_address)])
        .to(Vendor::Hip);

fn take_address<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>, _: &Message) {
    let position = usize::from(name.spelling().contains_str("FromSymbol"));
    let Some(&symbol) = name.arguments().as_ref().and_then(|all| all.get(position)) else { return };
    if name.spelling().contains_str("Symbol") && symbol.is_postfix() {
        let mut rewrite = pass.reshape(name, "a symbol that HIP takes by its address");
        rewrite.prefix(*symbol, "(const void *)&");
        pass.emit(rewrite);
    }
}
