//! This module finds whether code counts on the shape of CUDA's vector types: their layout, their lack of operators and
//! of constructors, and the conversions of `uint3`.

use super::{SourceFile, Use};
use crate::syntax::{BracedList, Scope, Token, TokenKind, is_vector_type, size_of};
use crate::table::names::{BUILTIN_INDICES, COMPLEX_VECTORS, HALF_PAIRS};
use std::cell::LazyCell;

/// HIP aligns a vector to its size, and CUDA to this many bytes at most.
const LARGEST_ALIGNMENT: i64 = 16;

impl SourceFile<'_> {
    /// The result is the first place that counts on them.
    pub fn counts_on_cuda_types(&self) -> Option<Token<'_>> {
        let active = || {
            self.live_uses()
                .filter(|used| self.is_active(used.token.at) && !self.declarations.contains_key(used.name()))
        };
        let is_vector = |used: &Use| is_vector_type(used.name()) || COMPLEX_VECTORS.has(used.name());
        let has_dim3 = LazyCell::new(|| active().any(|used| used.token.reads("dim3")));
        let has_signed = LazyCell::new(|| self.occurrences(b"signed").next().is_some());
        let tells = |used: &Use| match used.name() {
            b"uint3" if *has_dim3 => true,
            name if BUILTIN_INDICES.has(name) => self.is_used_whole(used.token),
            // GCC gives HIP's pairs another alignment than kernels do.
            name if HALF_PAIRS.has(name) => {
                used.token.scope() == Scope::Class && is_laid_out(used.token) && !self.has_device_code()
            }
            name => {
                let is_wide = name.ends_with(b"4") && size_of(name) > Some(LARGEST_ALIGNMENT);
                // HIP's have a plain `char`, which is a third type.
                let is_of_chars = || name.starts_with(b"char") && *has_signed;
                is_vector(used) && (used.token.tag().is_some() || is_of_chars() || is_wide && is_laid_out(used.token))
            }
        };
        let by_name = active().find(tells).map(|used| used.token).or_else(|| self.global_named_texture());
        by_name.or_else(|| active().find(is_vector).and_then(|_| self.own_operator().or_else(|| self.unusual_braces())))
    }

    /// An index is used whole if it is used as a value, and not only for a `dim3`.
    fn is_used_whole(&self, index: Token) -> bool {
        let is_value =
            index.next().is_any(b",;)}") && (index.previous().is_any(b"(,={") || index.previous().reads("return"));
        let is_dim3 =
            |name: Token| name.reads("dim3") || self.resolve(name).is_some_and(|it| it.type_text.ends_with(b"dim3"));
        is_value
            && self.resolve(index).is_none()
            && !index.assigned_to().or(index.enclosing_call()).is_some_and(is_dim3)
    }

    /// HIP still has the template of that name, which CUDA 12 removed.
    fn global_named_texture(&self) -> Option<Token<'_>> {
        let is_global = |name: &Token| {
            name.scope() == Scope::Namespace
                && name.bracket().is_none()
                && name.previous().is_identifier()
                && name.next().is_any(b";=[")
        };
        self.live_triggers()
            .chain(self.live_uses().map(|used| used.token))
            .filter(|ident| ident.reads("texture"))
            .find(is_global)
    }

    /// This finds an operator outside a class, for vectors or for any type. HIP has none for streams, so those pass.
    fn own_operator(&self) -> Option<Token<'_>> {
        let may_take_vectors = |keyword: &Token| {
            let Some((_, parameters)) = keyword.overloaded_operator() else { return false };
            let names_vector = |ident: Token| {
                let is_alias = || {
                    self.occurrences(ident.spelling()).next().is_some_and(|first| {
                        first.statement().identifiers().any(|it| is_vector_type(it.spelling()))
                            && first.statement().has_identifier("typedef") | first.previous().reads("using")
                    })
                };
                is_vector_type(ident.spelling())
                    || COMPLEX_VECTORS.has(ident.spelling())
                    || ident.is_macro_parameter()
                    || is_alias()
            };
            let is_generic =
                |ident: Token| keyword.has_template_parameter(ident.spelling()) && !ident.is_template_argument();
            let is_for_streams = parameters
                .first()
                .is_some_and(|it| it.identifiers().any(|ident| ident.spelling().ends_with(b"stream")));
            !is_for_streams
                && parameters
                    .iter()
                    .flat_map(|it| it.identifiers())
                    .any(|ident| names_vector(ident) || is_generic(ident))
        };
        let keywords = self.source.places_of(b"operator").map(|at| self.source.token(at));
        keywords
            .filter(|it| self.is_active(it.at) && it.scope() != Scope::Class && !it.is_qualified())
            .find(may_take_vectors)
    }

    /// Unusual braces give a vector too few values, name its fields, or fill an array of vectors with numbers.
    fn unusual_braces(&self) -> Option<Token<'_>> {
        let is_unusual = |list: &BracedList| {
            let Some(target) = list.target.filter(|target| target.is_identifier()) else { return false };
            let declared = self.resolve(target);
            let written = declared.as_ref().map(|it| super::types::Type::of_text(it.type_text.clone()));
            let name = written.as_ref().map_or(target.spelling(), |it| it.base());
            let count = match name {
                [.., digit] if is_vector_type(name) => usize::from(digit - b'0'),
                _ if COMPLEX_VECTORS.has(name) => 2,
                _ => return false,
            };
            let values = Vec::from_iter(list.values.split().into_iter().filter(|value| !value.is_empty()));
            let is_array = declared.is_some_and(|it| it.at == target.at) && target.next().is_any(b"[");
            let is_bare_number = |value: &crate::syntax::Expr| value.last().kind() == TokenKind::Number;
            let is_short = |length: usize| (1..count).contains(&length);
            if is_array {
                let is_short_list = |value: &crate::syntax::Expr| {
                    value.first().is_any(b"{")
                        && value.first().contents().is_some_and(|it| is_short(it.split().len()) && !it.is_empty())
                };
                values.iter().any(|value| is_bare_number(value) || is_short_list(value))
            } else {
                list.values.first().is_any(b".") || is_short(values.len())
            }
        };
        self.source
            .braced_lists()
            .filter(|list| self.is_active(list.open().at))
            .find(is_unusual)
            .map(|list| list.open())
    }
}

/// A type's alignment shows if it is a member's type, if the code asks for the alignment, or if it gets an alias.
fn is_laid_out(r#type: Token) -> bool {
    let is_asked =
        r#type.enclosing_call().is_some_and(|name| matches!(name.spelling(), b"alignof" | b"__alignof__" | b"alignas"));
    let is_member = r#type.scope() == Scope::Class
        && r#type.next().is_identifier()
        && r#type.next().next().is_any(b";,[={")
        && r#type.parameter_list().is_none();
    is_asked
        || is_member
        || r#type.previous().reads("typedef")
        || r#type.assigned_to().is_some_and(|name| name.previous().reads("using"))
}
