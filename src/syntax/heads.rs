//! This module reads the heads of functions and classes, outside any function's body.

use super::keywords::is_keyword;
use super::scopes::Scope;
use super::sizes::size_of;
use super::{Source, Token, TokenKind, TokenRange};
use bstr::ByteSlice;

/// A head is a function's declaration, up to its body or its `;`.
#[derive(Clone, Copy)]
pub struct Head<'a> {
    /// An operator's name is the keyword `operator`.
    pub name: Token<'a>,
    pub parameters: TokenRange<'a>,
}

#[derive(Clone, Copy)]
pub struct Class<'a> {
    pub name: Token<'a>,
    pub body: TokenRange<'a>,
}

impl<'a> Head<'a> {
    /// This finds the head whose parameters open here.
    fn opening(open: Token<'a>) -> Option<Head<'a>> {
        let parameters = open.contents().filter(|_| open.is_any(b"("))?;
        let operator = (1..=4).map(|back| open.to(open.at.wrapping_sub(back))).find(|ident| ident.reads("operator"));
        let before_arguments = open.source.template_opener(open.previous().at).filter(|_| open.previous().is_any(b">"));
        let name = operator.unwrap_or(before_arguments.map_or(open, |at| open.to(at)).previous());
        let is_attribute = name.spelling().starts_with(b"__") && name.spelling().ends_with(b"__")
            || matches!(name.spelling(), b"decltype" | b"alignas" | b"noexcept" | b"throw");
        let is_symbol = name.next() == open && operator.is_some();
        // `char (*pick)(int)` declares a pointer, and no function named `char`.
        let is_pointer = parameters.first().is_any(b"*&") && !parameters.outer().any(|token| token.is_any(b"("));
        (name.is_identifier() && !is_attribute && !is_symbol && !is_pointer).then_some(Head { name, parameters })
    }

    /// The lead is all that stands before the name, with any `template <...>` and without an access label.
    pub fn lead(self) -> TokenRange<'a> {
        let lead = self.name.statement_so_far();
        lead.outer().filter(|token| token.is_any(b":")).last().map_or(lead, |colon| colon.next().until(self.name))
    }

    /// The specifiers are the lead after any `template <...>` or `extern "C"`. An attribute can go at their start.
    pub fn specifiers(self) -> TokenRange<'a> {
        let mut first = self.lead().first();
        first = if first.reads("extern") && first.next().reads("template") { first.next() } else { first };
        while first.reads("template") {
            first = first.template_arguments().map_or(first, TokenRange::following).next();
        }
        let is_linkage = first.next().kind() == TokenKind::String;
        if is_linkage { first.next().next() } else { first }.until(self.name)
    }

    pub fn has_body(self) -> bool {
        self.parameters.following().next().rest_of_statement().following().is_any(b"{")
    }

    /// The head declares a template of its own, or a member of one.
    pub fn is_template(self) -> bool {
        self.lead().first().reads("template") && !self.is_instance()
    }

    /// The head specialises or instantiates a template.
    pub fn is_instance(self) -> bool {
        let keyword = self.lead().tokens().find(|ident| ident.reads("template"));
        keyword.is_some_and(|ident| !ident.next().is_any(b"<") || ident.next().next().is_any(b">"))
    }

    /// The owner is the class or namespace that the function belongs to.
    pub fn owner(self) -> Option<&'a [u8]> {
        let source = self.name.source;
        let name = if self.name.previous().is_any(b"~") { self.name.previous() } else { self.name };
        if !name.is_qualified() {
            let mut braces = source.ancestors(name.at).filter(|&open| source.is(open, b'{'));
            return braces
                .nth(usize::from(self.lead().has_identifier("friend")))
                .and_then(|open| source.scope_name(open));
        }
        let last = name.previous().previous();
        Some(
            source
                .template_opener(last.at)
                .filter(|_| last.is_any(b">"))
                .map_or(last, |at| last.to(at).previous())
                .spelling(),
        )
    }

    /// The signature tells a function from its overloads. It has no parameter names and no defaults.
    pub fn signature(self) -> Vec<u8> {
        let symbol = self.name.next().until(self.parameters.first().previous());
        let mut text = if self.name.reads("operator") { symbol.squeezed() } else { Vec::new() };
        text.extend(self.name.previous().is_any(b"~").then_some(b'~'));
        for parameter in self.parameters.split().into_iter().filter(|part| part.text() != b"void") {
            let end = parameter.outer().find(|token| token.is_any(b"=")).unwrap_or(parameter.following());
            let idents = parameter.first().until(end);
            let (last, lead) = (idents.last(), idents.last().previous());
            let is_named = idents.len() > 1
                && last.is_identifier()
                && size_of(last.spelling()).is_none()
                && !is_keyword(last.spelling())
                && lead.kind() != TokenKind::Scope
                && !(idents.len() == 2 && is_keyword(lead.spelling()));
            text.extend(if is_named { idents.first().until(last) } else { idents }.squeezed());
            text.push(b',');
        }
        text.extend(self.parameters.following().next().reads("const").then_some(b'c'));
        text
    }
}

impl<'a> Token<'a> {
    /// The token is a parameter's type or a template's argument. The result identifies the declaration without it.
    pub fn overloading_place(self) -> Option<Vec<u8>> {
        if self.previous().is_any(b"<") && self.statement_so_far().squeezed().starts_with(b"template<>") {
            return Some(self.previous().previous().spelling().into());
        }
        let list = self.parameter_list().filter(|list| list.name.scope() != Scope::Code)?;
        let head = Head { name: list.name, parameters: list.inside };
        let signature = head.signature().replace(self.spelling(), "");
        Some([head.owner().unwrap_or_default(), b":", list.name.spelling(), b":", &signature].concat())
    }

    pub fn specified_function(self) -> Option<Head<'a>> {
        let rest = self.rest_of_statement().outer();
        let mut ahead =
            rest.take_while(|token| !token.is_any(b"=") || token.statement_so_far().has_identifier("operator"));
        ahead.find_map(Head::opening).filter(|_| !self.in_directive())
    }
}

impl<'a> TokenRange<'a> {
    /// This yields the functions that the range declares, including those in its namespaces.
    pub fn heads(self) -> impl Iterator<Item = Head<'a>> {
        let (source, mut at, mut is_past_head) = (self.source, self.start, false);
        std::iter::from_fn(move || {
            while at < self.end {
                let token = source.token(at);
                at = source.skip(at);
                match token.kind() {
                    TokenKind::DirectiveStart => at = token.directive().map_or(at, |line| line.end + 1),
                    TokenKind::Punct(b'{') if !std::mem::take(&mut is_past_head) => {
                        at = if source.scope_of_brace(token.at) == Scope::Namespace { token.at + 1 } else { at };
                    }
                    TokenKind::Punct(b';') => is_past_head = false,
                    TokenKind::Punct(b'(') if !is_past_head => {
                        if let Some(head) = Head::opening(token) {
                            is_past_head = true;
                            return Some(head);
                        }
                    }
                    _ => {}
                }
            }
            None
        })
    }
}

impl<'a> Class<'a> {
    /// Making an object of the class runs code of its own.
    pub fn initializes(self) -> bool {
        let acts = |name: Token| {
            let Some(call) = name.call().filter(|_| name.spelling() == self.name.spelling()) else { return false };
            let end = call.close().next().rest_of_statement();
            let is_default =
                call.inside.split().iter().all(|part| part.text() == b"void" || part.outer().any(|it| it.is_any(b"=")));
            is_default
                && (end.outer().any(|token| token.is_any(b":"))
                    || end.following().contents().is_some_and(|body| !body.is_empty()))
        };
        let gives_value = |sign: Token| {
            sign.is_any(b"={")
                && (sign.previous().is_identifier() || sign.previous().is_any(b"]"))
                && sign.statement_so_far().outer().all(|token| {
                    !token.is_any(b"(")
                        && !matches!(
                            token.spelling(),
                            b"static"
                                | b"using"
                                | b"template"
                                | b"operator"
                                | b"enum"
                                | b"struct"
                                | b"class"
                                | b"union"
                        )
                })
        };
        self.body
            .outer()
            .any(|token| !token.in_directive() && (token.is_identifier() && acts(token) || gives_value(token)))
    }

    /// This yields the identifiers that may name the class's bases and the types of its members.
    pub fn parts(self) -> impl Iterator<Item = Token<'a>> {
        let is_member_type = |ident: &Token| ident.next().is_identifier() && ident.next().next().is_any(b";,[");
        self.name.next().until(self.body.first()).identifiers().chain(self.body.outer().filter(is_member_type))
    }
}

impl Source<'_> {
    pub fn classes(&self) -> impl Iterator<Item = Class<'_>> {
        let mut keywords = Vec::from_iter(self.places_of(b"struct").chain(self.places_of(b"class")));
        keywords.sort_unstable();
        keywords.into_iter().map(|at| self.token(at)).filter_map(|keyword| {
            let is_definition = keyword.reads("struct") || !keyword.previous().is_any(b"<,");
            let head =
                Some(keyword.rest_of_statement()).filter(|head| is_definition && head.following().is_any(b"{"))?;
            let name = head
                .outer()
                .take_while(|token| !token.is_any(b":<"))
                .filter(|it| it.is_identifier() && !it.reads("final"))
                .last()?;
            (name != keyword && !name.is_called() && !keyword.previous().reads("enum"))
                .then_some(Class { name, body: head.following().contents()? })
        })
    }
}
