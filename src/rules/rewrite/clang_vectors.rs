//! Clang's vectors. nvcc ignores their attribute, and the type silently becomes one element.
//!
//! ```hip
//! typedef float Quad __attribute__((ext_vector_type(4)));
//! ```
//! ```cuda
//! typedef gpuport::Vector<float, 4> Quad;
//! ```

use crate::base::Vendor;
use crate::rules::common::lints::UNSUPPORTED_NAME;
use crate::rules::common::{MOST_USES, Pass, Phase, Rule, Trigger};
use crate::syntax::{Token, TokenRange};
use crate::table::names::{SWIZZLES, VECTOR_ATTRIBUTES};
use bstr::ByteSlice;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Identifier(&VECTOR_ATTRIBUTES, convert)])
    .to(Vendor::Cuda)
    .reports(&[&UNSUPPORTED_NAME]);

/// The parts of `typedef element name attribute;` or `using name = element attribute;`, with the attribute anywhere.
struct Alias<'a> {
    name: Token<'a>,
    element: TokenRange<'a>,
    attribute: TokenRange<'a>,
    size: TokenRange<'a>,
}

fn alias(ident: Token) -> Option<Alias> {
    let (size, inner) = (ident.call()?.inside, ident.bracket()?);
    let outer = inner.bracket()?;
    let start = if outer.is_any(b"(") { outer.previous() } else { outer };
    let attribute = start.through(outer.contents()?.following());
    let is_alone = inner.contents()?.len() <= size.len() + 5 && !inner.contents()?.has_bare_comma();
    let statement = start.statement_so_far().first().through(start.rest_of_statement().last());
    let rest = Vec::from_iter(
        statement.tokens().filter(|token| !attribute.range().contains(&token.at) && !token.is_any(b";")),
    );
    let keyword = rest.iter().position(|token| token.reads("typedef") || token.reads("using"))?;
    let (name, element) = match &rest[keyword..] {
        [using, name, _, element @ ..] if using.reads("using") => (*name, element),
        [_, element @ .., name] => (*name, element),
        _ => return None,
    };
    let whole = element.first()?.through(*element.last()?);
    (is_alone && name.is_identifier() && whole.len() == element.len() && !whole.has_bare_comma()).then_some(Alias {
        name,
        element: whole,
        attribute,
        size,
    })
}

fn convert<'a>(pass: &mut Pass<'a, '_>, ident: Token<'a>) {
    // GCC's own vectors work on the host, and nvcc refuses them in kernels.
    let is_in_bytes = !ident.spelling().contains_str("ext_");
    if !ident.is_called()
        || ident.bracket().is_none_or(|open| !open.previous().is_any(b"(["))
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
    if rewrite.require("vectors", "this vector") {
        let text = |code: TokenRange| code.text().to_str_lossy().into_owned();
        let count = if is_in_bytes { format!("({}) / sizeof({})", text(size), text(element)) } else { text(size) };
        rewrite.prefix(element, "gpuport::Vector<");
        rewrite.insert_after(element.last(), format!(", {count}>"));
        let mut span = attribute.span();
        span.start -= usize::from(pass.file.source.text[..span.start].ends_with(b" "));
        rewrite.replace_bytes(span, "");
    }
    pass.emit(rewrite);
    let file = pass.file;
    for variable in file.later_occurrences(name).flat_map(Token::declarators) {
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
