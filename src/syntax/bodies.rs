//! This module cuts a file's code into the bodies of its functions and macros.

use super::scopes::Scope;
use super::{Head, Source, Token, TokenKind, TokenRange, Tokens};

/// A body belongs to an outermost function or to a macro.
#[derive(Clone)]
pub struct Body {
    /// The head starts at a function's first specifier, or at a macro's name.
    pub head: Tokens,
    /// The code includes a function's braces.
    pub code: Tokens,
    /// A lambda has no name.
    pub name: Option<usize>,
    pub is_macro: bool,
}

impl Body {
    pub fn whole(&self) -> Tokens {
        self.head.start..self.code.end
    }
}

impl Source<'_> {
    /// The functions come first and the macros after them, each in source order.
    pub fn bodies(&self) -> Vec<Body> {
        let (mut bodies, mut end, mut constructor) = (Vec::new(), 0, None);
        for brace in self.all_of(TokenKind::Punct(b'{')) {
            if brace.at < end || brace.in_directive() || self.scope_of_brace(brace.at) != Scope::Code {
                continue;
            }
            end = self.closer(brace.at).map_or(self.len(), |close| close + 1);
            let first = constructor.take().unwrap_or(brace.statement_so_far().first());
            let head = first.specified_function().filter(|head| head.name.at < brace.at);
            // In `Pair() : first{0} {}` the first braces are no body.
            if head.is_some()
                && self.is_any(end, b",{")
                && (brace.previous().is_identifier() || brace.previous().is_any(b">"))
            {
                constructor = Some(first);
            } else if head.is_some() || brace.lambda_head().is_some() {
                let name = head.map(|head| head.name.at);
                bodies.push(Body { head: first.at..brace.at, code: brace.at..end, name, is_macro: false });
            }
        }
        bodies.extend(self.directives().filter_map(|line| self.define(line)).map(|define| Body {
            head: define.name..define.body.start,
            code: define.body,
            name: Some(define.name),
            is_macro: true,
        }));
        bodies
    }

    /// The result is None for a macro or a lambda.
    pub fn head_of(&self, body: &Body) -> Option<Head<'_>> {
        self.token(body.head.start).specified_function().filter(|_| !body.is_macro && body.name.is_some())
    }
}

impl<'a> Token<'a> {
    /// If this brace opens a lambda's body, the result is what stands between the captures and the brace.
    pub fn lambda_head(self) -> Option<TokenRange<'a>> {
        let is_capture = |open: &Token| {
            let lead = open.previous();
            open.is_any(b"[")
                && !open.next().is_any(b"[")
                && (!lead.is_identifier() || lead.reads("return"))
                && !lead.is_any(b"])")
        };
        let captures = self.statement_so_far().outer().filter(is_capture).last()?.contents()?;
        Some(captures.following().next().until(self))
    }
}
