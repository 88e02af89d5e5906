//! This module finds whether code can tell which lane has which element of a wmma fragment.
//!
//! It can't if each fragment is a local variable that only wmma's functions take, and loops that treat all its
//! elements alike.

use super::SourceFile;
use crate::syntax::{Expr, LOOKAROUND, Token, TokenRange};
use crate::table::names::{FRAGMENT_FUNCTIONS, FRAGMENT_SIZES};

/// The pair holds a variable's name, and the identifier that says whether it is A, B or an accumulator.
type Fragment<'t> = (Token<'t>, &'t [u8]);

fn past_subscripts(name: Token) -> Token {
    let closers = std::iter::successors(Some(name), |last| {
        Some(last.next().contents().filter(|_| last.next().is_any(b"["))?.following())
    });
    closers.last().unwrap_or(name)
}

/// This finds the subscript in `name[...].x[subscript]`.
fn element_index(name: Token) -> Option<TokenRange> {
    let open = past_subscripts(name).member().filter(|member| member.reads("x"))?.next();
    open.contents().filter(|_| open.is_any(b"["))
}

impl SourceFile<'_> {
    pub fn has_fragments(&self) -> bool {
        self.live_triggers().any(|ident| ident.reads("fragment"))
    }

    pub fn telling_fragment_use(&self) -> Option<Token<'_>> {
        let mut fragments = Vec::new();
        let idents = match self.all_of(b"fragment") {
            Ok(idents) => idents,
            Err(last) => return Some(last),
        };
        for ident in idents {
            let Some(arguments) = ident.template_arguments() else { continue };
            let role = arguments.split().first().map_or(&[][..], |role| role.last().spelling());
            match self.variables_of(ident, arguments.following(), true) {
                Some(names) if fragments.len() + names.len() < LOOKAROUND => {
                    fragments.extend(names.into_iter().map(|name| (name, role)))
                }
                _ => return Some(ident),
            }
        }
        fragments.iter().find_map(|&(name, role)| {
            let Ok(all) = self.all_of(name.spelling()) else { return Some(name) };
            let is_near = |other: &Token| other.in_directive() || other.at > name.at && same_function(name, *other);
            let is_use = |other: &Token| !other.is_member_access() && fragments.iter().all(|(name, _)| name != other);
            all.into_iter().filter(is_near).filter(is_use).find(|&other| !self.is_blind(other, role, &fragments))
        })
    }

    /// If there may be more occurrences, the error holds the last one that was read.
    fn all_of(&self, ident: &[u8]) -> Result<Vec<Token<'_>>, Token<'_>> {
        let all = Vec::from_iter(self.occurrences(ident));
        if all.len() < LOOKAROUND { Ok(all) } else { Err(all[all.len() - 1]) }
    }

    /// This lists the local variables that the type from `first` to `last` declares, itself or through a local alias.
    fn variables_of<'t>(&'t self, first: Token<'t>, last: Token<'t>, may_be_aliased: bool) -> Option<Vec<Token<'t>>> {
        let is_local = first.function().is_some() && !first.in_directive() && first.bracket()?.is_any(b"{");
        let lead = Some(first.statement_so_far()).filter(|_| is_local)?;
        let alias = if lead.has_identifier("typedef") {
            Some(last.next())
        } else {
            lead.first().reads("using").then(|| lead.first().next())
        };
        if let Some(alias) = alias.filter(|_| may_be_aliased) {
            let uses = self
                .all_of(alias.spelling())
                .ok()?
                .into_iter()
                .filter(|it| it.at > alias.at && same_function(alias, *it));
            let types =
                uses.filter(|it| !it.scoped_member().is_some_and(|member| FRAGMENT_SIZES.has(member.spelling())));
            return Some(types.map(|it| self.variables_of(it, it, false)).collect::<Option<Vec<_>>>()?.concat());
        }
        let plain = |part: Expr<'t>| {
            Some(part.first()).filter(|&name| name.is_identifier() && past_subscripts(name) == part.last())
        };
        alias.is_none().then(|| last.next().rest_of_statement().split().into_iter().map(plain).collect())?
    }

    fn is_blind(&self, name: Token, role: &[u8], fragments: &[Fragment]) -> bool {
        let last = past_subscripts(name);
        let is_argument = name.previous().is_any(b"(,") && last.next().is_any(b",)");
        is_argument && name.enclosing_call().is_some_and(|callee| FRAGMENT_FUNCTIONS.has(callee.spelling()))
            || last.member().is_some_and(|member| FRAGMENT_SIZES.has(member.spelling()))
            || element_index(name).and_then(|index| self.loop_over_all(index, role)).is_some_and(|body| {
                let is_other_role = |ident: Token| {
                    fragments.iter().any(|(known, its)| known.spelling() == ident.spelling() && *its != role)
                };
                !body.identifiers().any(is_other_role) && self.keeps_elements_apart(body)
            })
    }

    /// This finds the body of `for (int index = 0; index < size; index++)`, if `index` only subscripts elements there.
    fn loop_over_all(&self, index: TokenRange, role: &[u8]) -> Option<TokenRange<'_>> {
        let declared = self.resolve(index.first()).filter(|_| index.len() == 1)?;
        let (counter, name) = (self.source.token(declared.at), index.first().shown());
        let head = counter.bracket().filter(|open| open.previous().reads("for"))?.contents()?;
        let text = String::from_utf8(counter.until(head.following()).squeezed()).ok()?;
        let (size, step) = text.strip_prefix(&format!("{name}=0;{name}<"))?.split_once(';')?;
        let is_whole = size.rsplit(['.', ':']).next().is_some_and(|last| FRAGMENT_SIZES.has(last))
            || size == "8" && role == b"accumulator";
        let first = head.following().next();
        let body =
            if first.is_any(b"{") { first.contents()? } else { first.through(first.rest_of_statement().following()) };
        let is_subscript = |ident: Token| {
            ident.previous().previous().reads("x") && ident.previous().is_any(b"[") && ident.next().is_any(b"]")
        };
        let is_alike = body.identifiers().filter(|ident| ident.reads(&name)).all(is_subscript);
        (is_whole && is_alike && step.replacen("++", "", 1) == name && body.len() < LOOKAROUND).then_some(body)
    }

    /// The result is true if each statement sets an element, or a variable that lasts for one iteration.
    fn keeps_elements_apart(&self, body: TokenRange) -> bool {
        let sets = |end: Token| {
            let signs = Vec::from_iter(
                end.statement_so_far().tokens().filter(|sign| sign.at >= body.first().at && sign.is_assignment_sign()),
            );
            let [sign] = signs[..] else { return false };
            let target = if sign.previous().is_any(b"+-*/&|^") { sign.previous().previous() } else { sign.previous() };
            target.is_any(b"]") && target.previous().previous().previous().reads("x")
                || target.is_identifier()
                    && !target.is_member_access()
                    && self.resolve(target).is_some_and(|it| body.range().contains(&it.at))
        };
        body.tokens().filter(|token| token.is_any(b";")).all(sets)
            && !body.has_identifier("break")
            && !body.has_identifier("return")
    }
}

fn same_function(left: Token, right: Token) -> bool {
    left.function().map(|it| it.brace.at) == right.function().map(|it| it.brace.at)
}
