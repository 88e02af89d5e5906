//! nvcc ignores the attribute that makes one of clang's vectors, so the type silently becomes one element.
//!
//! ```hip
//! typedef float Quad __attribute__((ext_vector_type(4)));
//! ```
//! ```cuda
//! typedef gpuport::Vector<float, 4> Quad;
//! ```

use crate::base::Vendor;
use crate::rules::common::lints::UNSUPPORTED_NAME;
use crate::rules::common::{MOST_USES, Pass, Phase, Rule, Trigger, code};
use crate::syntax::{Token, TokenRange, Variable};
use crate::table::names::{SWIZZLES, VECTOR_ATTRIBUTES};
use crate::table::support::{Helper, VECTORS};
use bstr::ByteSlice;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Identifier(&VECTOR_ATTRIBUTES, convert)])
    .to(Vendor::Cuda)
    .reports(&[&UNSUPPORTED_NAME]);

const VECTOR: Helper = VECTORS.helper("gpuport::Vector");

/// An alias is `typedef element name attribute;` or `using name = element attribute;`, with the attribute anywhere.
struct Alias<'a> {
    name: Token<'a>,
    element: TokenRange<'a>,
    attribute: TokenRange<'a>,
    size: TokenRange<'a>,
}

fn alias(ident: Token) -> Option<Alias> {
    let (size, inner) = (ident.call()?.inside, ident.bracket()?);
    let outer = inner.bracket()?;
    let start = if outer.is_any(b"(") { inner.enclosing_call()? } else { outer };
    let attribute = start.through(outer.contents()?.following());
    let is_alone = inner.contents()?.len() <= size.len() + 5 && !inner.contents()?.has_bare_comma();
    let keyword = start.statement().outer().find(|it| it.reads("typedef") || it.reads("using"))?;
    let [Variable { name, r#type: Some(element), .. }] = &keyword.variables()[..] else { return None };
    let (name, element) = (*name, element.tokens());
    let is_plain = !name.variable()?.is_indirect() && !element.range().contains(&ident.at) && !element.has_bare_comma();
    (is_alone && is_plain).then_some(Alias { name, element, attribute, size })
}

fn convert<'a>(pass: &mut Pass<'a, '_>, ident: Token<'a>) {
    // GCC's own vectors work on the host, and nvcc refuses them in kernels.
    let is_in_bytes = !ident.spelling().contains_str("ext_");
    if !ident.is_called()
        || ident.bracket().and_then(Token::bracket).is_none()
        || is_in_bytes && !pass.model.context.role.sees_device_code
    {
        return;
    }
    let Some(Alias { name, element, attribute, size }) = alias(ident).filter(|_| !ident.in_directive()) else {
        let finding = pass.report(&UNSUPPORTED_NAME, ident, format!("nvcc ignores `{}` in kernels", ident.shown()));
        finding.help = "name the vector's type in a typedef of its own, with no other attribute".into();
        return;
    };
    let mut rewrite = pass.reshape(ident, "a vector of clang's");
    if rewrite.require(VECTORS, "this vector") {
        let text = |code: TokenRange| code.text().to_str_lossy().into_owned();
        let count = if is_in_bytes { format!("({}) / sizeof({})", text(size), text(element)) } else { text(size) };
        rewrite.prefix(element, code![VECTOR, "<"]);
        rewrite.insert_after(element.last(), format!(", {count}>"));
        rewrite.remove_last(attribute);
    }
    pass.emit(rewrite);
    let file = pass.file;
    for variable in file.later_occurrences(name).flat_map(Token::typed_variables) {
        let members = file.later_occurrences(variable.name).take(MOST_USES).filter_map(Token::member);
        if let Some(member) = members.into_iter().find(|member| is_swizzle(member.spelling())) {
            let finding = pass.report(&UNSUPPORTED_NAME, member, format!("CUDA has no swizzle `{}`", member.shown()));
            finding.help = "use the elements one by one, or __builtin_shufflevector".into();
        }
    }
}

fn is_swizzle(member: &[u8]) -> bool {
    SWIZZLES.has(member)
        || member.len() > 1 && member.iter().all(|letter| b"xyzwrgba".contains(letter))
        || matches!(member, [b's', digit, ..] if digit.is_ascii_digit())
}
