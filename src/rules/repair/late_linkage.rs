//! clang takes a kernel's attributes before its `extern "C"`, and nvcc doesn't.

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Message(&["attributes are not allowed here"], move_ahead)]).to(Vendor::Cuda);

fn move_ahead<'a>(pass: &mut Pass<'a, '_>, first: Token<'a>, _: &Message) {
    let rest = Vec::from_iter(first.rest_of_statement().outer().skip_while(|it| !it.reads("extern")));
    if let [keyword, language, ..] = rest[..]
        && language.reads("\"C\"")
    {
        let mut rewrite = pass.reshape(first, "attributes before a linkage");
        rewrite.insert_before(first, "extern \"C\" ");
        rewrite.replace_bytes(keyword.span().start..language.span().end, "");
        pass.emit(rewrite);
    }
}
