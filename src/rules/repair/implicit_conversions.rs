//! HIP makes a vector of one number, and a half of a `long`. CUDA does neither.

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Trigger, code};
use crate::syntax::{Expr, Form, Node, Token, is_vector_type};
use crate::table::names::BASIC_TYPES;
use crate::table::support::{Helper, LENIENCY};

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[
        Trigger::Message(&["no suitable constructor exists to convert from"], fill_vector),
        Trigger::Message(
            &["more than one operator \"=\"", "more than one constructor", "more than one conversion"],
            widen_long,
        ),
    ],
)
.to(Vendor::Cuda);

const FILLED: Helper = LENIENCY.helper("gpuport::filled");
const WHAT: &str = "a vector that is made from a zero";

/// nvcc points at the value, or at the `=` before it.
fn value_at(token: Token) -> Option<Node> {
    let node = token.node()?;
    match node.form() {
        Form::Assignment { right, .. } if token.is_any(b"=") => Some(right),
        _ => node
            .outwards()
            .take_while(|it| it.tokens().first() == token)
            .filter(|it| {
                it.destination().is_some()
                    || it.is_argument()
                    || it.user().is_some_and(|it| matches!(it.form(), Form::Cast { .. }))
                    || it.user().is_some_and(|it| matches!(it.form(), Form::Return(_)))
            })
            .last(),
    }
}

fn fill_vector<'a>(pass: &mut Pass<'a, '_>, token: Token<'a>, message: &Message) {
    let [from, to] = [0, 1].map(|index| message.quoted().nth(index).unwrap_or_default());
    let is_number = from.split(' ').any(|name| BASIC_TYPES.has(name)) && !from.contains('*');
    // ROCm 6 gives the number to every element, and ROCm 7 only to the first. They agree on a zero.
    let is_clear = |value: &Node| is_number && is_vector_type(to.as_bytes()) && Expr(value.tokens()).is_zero();
    let Some(value) = value_at(token).filter(is_clear) else { return };
    // A template's parameter may be a vector in one instance alone.
    let written = value.user().and_then(|user| match (user.form(), user.parent().map(Node::form)) {
        (Form::Cast { to, .. }, _) => Some(to.on_one_line(Token::shown)),
        (_, Some(Form::Call { name: Some(name), receiver: None, .. }))
            if !name.is_qualified() && !name.spelling().ends_with(b"_cast") =>
        {
            Some(name.shown().into())
        }
        (_, Some(Form::Initialization { name, .. })) => Some(format!("decltype({})", name.shown())),
        _ => None,
    });
    let vector = written.unwrap_or(to.into());
    if !pass.is_first_repair(token, WHAT) {
        return;
    }
    let mut rewrite = pass.reshape(token, WHAT);
    if rewrite.require(LENIENCY, WHAT) {
        rewrite.wrap(value.tokens(), code![FILLED, format!("<{vector}>(")], ")");
    }
    pass.emit(rewrite);
}

fn widen_long<'a>(pass: &mut Pass<'a, '_>, token: Token<'a>, message: &Message) {
    let is_from = |name: &str| {
        [format!("= {name}\n"), format!("from \"{name}\"")].iter().any(|mark| message.context.contains(mark))
    };
    let Some(from) = ["long", "unsigned long", "size_t", "int64_t", "uint64_t"].into_iter().find(|name| is_from(name))
    else {
        return;
    };
    if let Some(value) =
        value_at(token).filter(|_| message.context.contains("half") || message.context.contains("bfloat16"))
    {
        let mut rewrite = pass.reshape(token, "a `long` that becomes a half");
        rewrite.cast(
            Expr(value.tokens()),
            if matches!(from, "long" | "int64_t") { "long long" } else { "unsigned long long" },
        );
        pass.emit(rewrite);
    }
}
