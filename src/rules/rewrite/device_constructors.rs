//! nvcc lets the host make an object with a constructor that is only `__device__`, and clang doesn't.
//!
//! ```cuda
//! struct Scale { __device__ Scale(float by) : by(by) {} float by; };
//! Scale twice() { return Scale(2); }
//! ```
//! ```hip
//! struct Scale { __host__ __device__ Scale(float by) : by(by) {} float by; };
//! Scale twice() { return Scale(2); }
//! ```

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::{MOST_USES, Pass, Phase, Rule, Trigger};
use crate::syntax::{Token, TokenRange};
use crate::table::names::Names;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Name(&Names::new(&["__device__"]), widen)]).to(Vendor::Hip);

fn widen<'a>(pass: &mut Pass<'a, '_>, Use { token, .. }: Use<'a>) {
    if token.bracket().is_none_or(|open| !open.is_any(b"{")) {
        return;
    }
    let Some(head) = token.specified_function().filter(|head| head.owner() == Some(head.name.spelling())) else {
        return;
    };
    let body = head.parameters.following().next().rest_of_statement().following().contents();
    // A constructor that calls nothing can run anywhere.
    let is_plain = body
        .is_some_and(|body| !body.identifiers().any(|ident| ident.is_called() || ident.spelling().ends_with(b"Idx")));
    let is_for_device =
        pass.model.context.closure.space(head).is_some_and(|space| !space.host) && !head.lead().last().is_any(b"~");
    if is_plain && is_for_device && pass.file.is_active(token.at) && is_made_on_host(pass, head.name, true) {
        let mut rewrite = pass.reshape(token, "a constructor for the device that the host calls");
        rewrite.insert_before(token, "__host__ ");
        pass.emit(rewrite);
    }
}

fn is_made_on_host(pass: &Pass, class: Token, follows_aliases: bool) -> bool {
    let is_on_host = |place: Token| {
        let head = place.function().and_then(|function| function.brace.specifiers().first().specified_function());
        head.is_some_and(|head| pass.model.context.closure.space(head).is_some_and(|space| !space.device))
    };
    pass.file.later_occurrences(class).take(MOST_USES).any(|name| {
        let variables = name.typed_variables();
        match variables.first().filter(|it| it.is_alias) {
            Some(alias) => follows_aliases && is_made_on_host(pass, alias.name, false),
            None => {
                let is_temporary = name.template_arguments().map_or(name, TokenRange::following).next().is_any(b"({");
                (is_temporary || variables.iter().any(|it| !it.is_pointer && it.name.parameter_list().is_none()))
                    && is_on_host(name)
            }
        }
    })
}
