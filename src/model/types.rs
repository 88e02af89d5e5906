//! The type of a variable or a member, as far as declarations tell.

use super::Pass;
use crate::model::project::Name;
use crate::syntax::conditionals::Macro;
use crate::syntax::declarations::{Declaration, Declared};
use crate::syntax::words::Words;
use crate::syntax::{Source, TokenKind, before, is_word_byte};
use crate::table::Kind;
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

#[derive(PartialEq)]
pub enum Type {
    /// It has a row under this name.
    Vendors(Name),
    Other,
    Unknown,
}

/// The declarations of any name in a file, found when they are first asked for.
#[derive(Default)]
pub struct Variables<'a> {
    words: OnceCell<Words<'a>>,
    declarations: RefCell<FxHashMap<&'a [u8], Rc<[Declaration<'a>]>>>,
}

/// How many earlier declarations of a name are tried for one that is still in scope. It keeps time linear.
pub const NEAREST_DECLARATIONS: usize = 64;

impl<'a> Variables<'a> {
    pub fn occurrences(&self, source: &Source<'a>, name: &[u8]) -> &[usize] {
        self.words.get_or_init(|| Words::new(source)).find(name)
    }

    pub fn declarations(&self, source: &Source<'a>, name: &[u8]) -> Rc<[Declaration<'a>]> {
        let occurrences = self.occurrences(source, name);
        let Some(&first) = occurrences.first() else { return Rc::default() };
        let find = || {
            occurrences
                .iter()
                .filter(|&&at| !source.is_member_access(at))
                .filter_map(|&at| source.declaration_at(at))
                .collect()
        };
        self.declarations.borrow_mut().entry(source.spelling(first)).or_insert_with(find).clone()
    }

    /// The declaration that the name at `at` refers to.
    pub fn resolve(&self, source: &Source<'a>, at: usize) -> Option<Declaration<'a>> {
        let all = self.declarations(source, source.spelling(at));
        let earlier =
            all[..all.partition_point(|declaration| declaration.at <= at)].iter().rev().take(NEAREST_DECLARATIONS);
        let is_member = source.is_member_access(at);
        let mut locals = earlier.filter(|declaration| {
            !is_member && declaration.visible.as_ref().is_some_and(|visible| visible.contains(&at))
        });
        let mut shared = all.iter().take(NEAREST_DECLARATIONS).filter(|declaration| declaration.visible.is_none());
        locals.next().or_else(|| shared.find(|declaration| declaration.is_member || !is_member)).cloned()
    }
}

impl Pass<'_> {
    /// The type of the expression that ends at `last`. Pointers, references, arrays and containers count as their element.
    pub fn type_of(&self, last: usize) -> Type {
        self.follow_type(last, 0)
    }

    /// Whether an expression is a value of one of the vendor's types, or of a type whose name only adds `_t`.
    pub fn has_type(&self, expression: &crate::syntax::Tokens, name: &str) -> bool {
        let first = self.source.spelling(expression.start);
        let is_data_type = name == "cudaDataType" && (first.starts_with(b"CUDA_R_") || first.starts_with(b"CUDA_C_"));
        let is_named = |found: &[u8]| {
            found.strip_suffix(b"_t").unwrap_or(found) == name.strip_suffix("_t").unwrap_or(name).as_bytes()
        };
        is_data_type
            || is_named(first)
            || matches!(self.type_of(before(expression.end)), Type::Vendors(found) if is_named(&found))
    }

    /// The value of an integer expression whose names each have one definition in the file.
    pub fn constant(&self, tokens: &crate::syntax::Tokens) -> Option<i64> {
        self.evaluate(tokens, &std::cell::Cell::new(64))
    }

    /// `budget` is how many more names may be looked up.
    fn evaluate(&self, tokens: &crate::syntax::Tokens, budget: &std::cell::Cell<usize>) -> Option<i64> {
        let source = self.source;
        let value_of = |name: &[u8]| {
            budget.set(budget.get().checked_sub(1)?);
            let all = self.unit.variables.declarations(source, name);
            let mut active = all.iter().take(NEAREST_DECLARATIONS).filter(|declared| self.unit.is_active(declared.at));
            let only = active.next().filter(|_| active.next().is_none())?;
            let is_constant = only.what == Declared::Macro
                || (source.statement_start(only.at)..only.at).any(|at| source.spelling(at).starts_with(b"const"));
            self.evaluate(&source.initializer(only.at).filter(|_| is_constant)?, budget)
        };
        crate::syntax::conditionals::evaluate(source, tokens, &|name| value_of(name).map_or(Macro::Unknown, Macro::Is))
    }

    /// The value of a constant, or the one that a variable starts with.
    pub fn first_value(&self, tokens: &crate::syntax::Tokens) -> Option<i64> {
        let initial = || {
            self.source
                .initializer(self.unit.variables.resolve(self.source, tokens.start).filter(|_| tokens.len() == 1)?.at)
        };
        self.constant(tokens).or_else(|| self.constant(&initial()?))
    }

    fn follow_type(&self, last: usize, depth: usize) -> Type {
        let source = self.source;
        let deeper = |last: usize| if depth < 8 { self.follow_type(last, depth + 1) } else { Type::Unknown };
        match (source.kind(last), source.opener(last)) {
            (TokenKind::Punct(b']'), Some(open)) => return deeper(before(open)),
            (TokenKind::Punct(b')'), Some(open)) => {
                let is_element = matches!(source.spelling(before(open)), b"at" | b"back" | b"front" | b"get");
                let is_call = source.postfix_start(last) != Some(open);
                return deeper(if is_element && source.is_member_access(before(open)) {
                    open.wrapping_sub(3)
                } else if is_call {
                    before(open)
                } else {
                    before(last)
                });
            }
            (TokenKind::Word, _) => {}
            _ => return Type::Unknown,
        }
        let Some(declaration) = self.unit.variables.resolve(source, last) else {
            return self
                .context
                .typed_names
                .get(source.spelling(last))
                .map_or(Type::Unknown, |name| Type::Vendors(name.clone()));
        };
        if declaration.type_text == b"auto" && source.is(declaration.at + 1, b'=') {
            return deeper(before(source.statement_end(declaration.at)));
        }
        let words = || declaration.type_text.split(|&byte| !is_word_byte(byte)).filter(|word| !word.is_empty());
        match words().find_map(|word| self.vendor_type(word)) {
            Some(name) => Type::Vendors(name),
            None if declaration.what == Declared::Macro || words().all(|word| word == b"auto") => Type::Unknown,
            None => Type::Other,
        }
    }

    fn vendor_type(&self, word: &[u8]) -> Option<Name> {
        let is_vendors = self.options.table.get(word).is_some_and(|row| row.kind == Kind::Type)
            && !self.context.own_names.contains_key(word);
        if is_vendors { Some(word.into()) } else { self.context.typed_names.get(word).cloned() }
    }
}
