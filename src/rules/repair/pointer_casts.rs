//! nvcc only warns of a cast from a pointer to a narrower integer, which keeps its low bits.

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Expr, Form, Node, Token};

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Message(&["cast from pointer to smaller type"], widen)]).to(Vendor::Hip);

fn widen<'a>(pass: &mut Pass<'a, '_>, first: Token<'a>, _: &Message) {
    let operand = |node: Node<'a>| match node.form() {
        Form::Cast { value, .. } => Some(value),
        Form::Call { arguments, .. } if arguments.len() == 1 => Some(arguments[0]),
        _ => None,
    };
    let Some(pointer) = first.node().and_then(|it| it.outwards().find_map(operand)) else { return };
    let mut rewrite = pass.reshape(first, "a cast from a pointer to a narrower integer");
    if first.reads("reinterpret_cast") {
        rewrite.replace(first, "static_cast");
    }
    rewrite.cast(Expr(pointer.tokens()), "size_t");
    pass.emit(rewrite);
}
