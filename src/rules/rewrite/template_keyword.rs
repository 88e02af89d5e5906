//! nvcc takes a dependent member without the keywords `template` and `typename`.
//!
//! ```cuda
//! template <class T> __device__ int first(Row<T> row) { return Traits<T>::get<0>(1) + row.at<0>(1); }
//! ```
//! ```hip
//! template <class T> __device__ int first(Row<T> row) { return Traits<T>::template get<0>(1) + row.template at<0>(1); }
//! ```

use crate::base::{Language, Vendor};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Declared, Token, TokenKind};

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::File(add_all)]).to(Vendor::Hip);

fn add_all(pass: &mut Pass) {
    let (file, source) = (pass.file, &pass.file.source);
    if !matches!(file.language, Language::Kernel | Language::Header) || source.places_of(b"template").next().is_none() {
        return;
    }
    let is_dependent = |member: Token| {
        file.is_live(member) && member.is_in_template() && member.owner().is_some_and(|owner| file.is_dependent(*owner))
    };
    for name in source.member_templates().filter(|&name| is_dependent(name)) {
        pass.is_first_repair(name, "template ");
        let mut rewrite = pass.reshape(name, "a missing `template` keyword");
        rewrite.insert_before(name, "template ");
        pass.emit(rewrite);
    }
    let members = source.all_of(TokenKind::Scope).map(Token::next);
    for name in members.filter(|name| name.next().is_any(b"()") && name.is_identifier()) {
        let Some(path) = name.postfix().filter(|path| !path.first().previous().reads("typename")) else { continue };
        if is_dependent(name) && is_only_a_type(pass, name) && pass.is_first_repair(path.first(), "typename ") {
            let mut rewrite = pass.reshape(name, "a missing `typename` keyword");
            rewrite.prefix(*path, "typename ");
            pass.emit(rewrite);
        }
    }
}

/// Traits have constants that are called `type` too.
fn is_only_a_type(pass: &Pass, name: Token) -> bool {
    let all = pass.file.declarations_of(name.spelling());
    let is_alias = |at| pass.file.source.token(at).names_alias();
    !all.is_empty() && all.iter().all(|declared| declared.what == Declared::Typedef || is_alias(declared.at))
}
