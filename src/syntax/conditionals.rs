//! This module finds `#if` chains, and evaluates their conditions when some macros are known.

use super::{Directive, Source, TokenKind, Tokens};

pub struct Branch<'a> {
    pub directive: Directive<'a>,
    pub body: Tokens,
    pub chain: usize,
    pub parent: Option<usize>,
}

/// A chain is an `#if` with its `#elif`s and `#else`.
pub struct Chain {
    pub branches: Vec<usize>,
    /// The range starts at the `#if` and ends past the `#endif`.
    pub tokens: Tokens,
}

/// Outer branches and chains come before the ones inside them.
#[derive(Default)]
pub struct Conditionals<'a> {
    pub branches: Vec<Branch<'a>>,
    pub chains: Vec<Chain>,
    /// Each entry has a token, and the branch that is innermost from that token on.
    boundaries: Vec<(usize, Option<usize>)>,
    /// This branch is the file's include guard.
    pub guard: Option<usize>,
}

impl<'a> Conditionals<'a> {
    pub fn new(source: &Source<'a>) -> Conditionals<'a> {
        let mut found = Conditionals::default();
        let mut current = None;
        for directive in source.directives() {
            let (chain, parent) = match (directive.name, current) {
                (b"if" | b"ifdef" | b"ifndef", _) => {
                    found.chains.push(Chain { branches: Vec::new(), tokens: directive.start..source.len() });
                    (found.chains.len() - 1, current)
                }
                (b"elif" | b"elifdef" | b"elifndef" | b"else" | b"endif", Some(open)) => {
                    let branch: &mut Branch = &mut found.branches[open];
                    branch.body.end = directive.start;
                    found.boundaries.push((directive.start, branch.parent));
                    (branch.chain, branch.parent)
                }
                _ => continue,
            };
            if directive.name == b"endif" {
                found.chains[chain].tokens.end = directive.end + 1;
                current = parent;
            } else {
                current = Some(found.branches.len());
                found.chains[chain].branches.extend(current);
                found.branches.push(Branch { directive, body: directive.end + 1..source.len(), chain, parent });
                found.boundaries.push((directive.end + 1, current));
            }
        }
        found.guard = found.find_guard(source);
        found
    }

    fn find_guard(&self, source: &Source) -> Option<usize> {
        let last = self.chains.iter().find(|chain| chain.tokens.end == source.len() && chain.branches.len() == 1)?;
        let follows_code = (0..last.tokens.start).any(|at| !source.in_directive(at));
        Some(last.branches[0]).filter(|&branch| !follows_code && self.branches[branch].defines_what_it_tests(source))
    }

    /// This finds the innermost branch around a token. A condition belongs to the branch around its chain.
    pub fn branch_at(&self, at: usize) -> Option<usize> {
        let passed = self.boundaries.partition_point(|&(start, _)| start <= at);
        passed.checked_sub(1).and_then(|last| self.boundaries[last].1)
    }

    pub fn branch_of(&self, directive: Directive) -> Option<usize> {
        self.branches.binary_search_by_key(&directive.start, |branch| branch.directive.start).ok()
    }

    /// No conditional but the include guard is around the token.
    pub fn is_unconditional(&self, at: usize) -> bool {
        self.branch_at(at).is_none_or(|branch| Some(branch) == self.guard)
    }

    /// Each entry tells whether a branch of the chain is taken, and is None if that is uncertain.
    pub fn outcomes(&self, source: &Source, chain: &Chain, value_of: &dyn Fn(&[u8]) -> Macro) -> Vec<Option<bool>> {
        let mut reached = Some(true);
        let outcome = |&branch: &usize| {
            let holds = self.branches[branch].holds(source, value_of);
            let taken = and(reached, holds);
            reached = and(reached, holds.map(|holds| !holds));
            taken
        };
        chain.branches.iter().map(outcome).collect()
    }
}

fn and(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    if left == Some(false) || right == Some(false) { Some(false) } else { left.and(right) }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Macro {
    Unknown,
    Undefined,
    Is(i64),
}

impl Branch<'_> {
    /// The branch has the form of `#ifndef NAME` followed by `#define NAME`.
    pub fn defines_what_it_tests(&self, source: &Source) -> bool {
        let tested = self.directive.operands().rfind(|&at| source.is_identifier(at));
        let defined = source.define_at(self.body.start).filter(|_| !self.body.is_empty());
        tested.zip(defined).is_some_and(|(tested, define)| source.spelling(tested) == source.spelling(define.name))
    }

    fn holds(&self, source: &Source, value_of: &dyn Fn(&[u8]) -> Macro) -> Option<bool> {
        let operands = self.directive.operands();
        let mut expression = Expression { source, at: operands.start, end: operands.end, depth: 0, value_of };
        let value = match self.directive.name {
            b"else" => Some(1),
            b"ifdef" | b"elifdef" => expression.defined(),
            b"ifndef" | b"elifndef" => expression.defined().map(|defined| 1 - defined),
            _ => expression.binary(0).filter(|_| expression.at == operands.end),
        };
        value.map(|value| value != 0)
    }
}

/// The integer expression may have only what a condition may have, and `sizeof` of plain types.
pub fn evaluate(source: &Source, tokens: &Tokens, value_of: &dyn Fn(&[u8]) -> Macro) -> Option<i64> {
    let mut expression = Expression { source, at: tokens.start, end: tokens.end, depth: 0, value_of };
    (tokens.len() < 200).then(|| expression.binary(0)).flatten().filter(|_| expression.at == tokens.end)
}

/// The operators that bind most loosely come first.
const OPERATORS: [&[&str]; 7] =
    [&["||"], &["&&"], &["==", "!="], &["<=", ">=", "<", ">"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];
const DEEPEST_EXPRESSION: usize = 64;

/// A condition's value is None where it depends on something unknown.
struct Expression<'a> {
    source: &'a Source<'a>,
    at: usize,
    end: usize,
    depth: usize,
    value_of: &'a dyn Fn(&[u8]) -> Macro,
}

impl Expression<'_> {
    fn take(&mut self, operator: &str) -> bool {
        let matches = operator.bytes().zip(self.at..).all(|(byte, at)| at < self.end && self.source.is(at, byte));
        self.at += if matches { operator.len() } else { 0 };
        matches
    }

    fn binary(&mut self, level: usize) -> Option<i64> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1);
        while let Some(&operator) = operators.iter().find(|operator| self.take(operator)) {
            let right = self.binary(level + 1);
            let (truth, both) = (|value: Option<i64>| value.map(|value| value != 0), left.zip(right));
            let not = |value: Option<bool>| value.map(|value| !value);
            left = match operator {
                "||" => not(and(not(truth(left)), not(truth(right)))).map(i64::from),
                "&&" => and(truth(left), truth(right)).map(i64::from),
                _ => both.and_then(|(left, right)| apply(operator, left, right)),
            };
        }
        left
    }

    fn operand(&mut self) -> Option<i64> {
        if self.at >= self.end || self.depth > DEEPEST_EXPRESSION {
            return None;
        }
        self.depth += 1;
        let value = if self.take("!") {
            self.operand().map(|value| i64::from(value == 0))
        } else if self.take("~") {
            self.operand().map(|value| !value)
        } else if self.take("-") {
            self.operand().and_then(i64::checked_neg)
        } else if self.take("(") {
            let inner = self.binary(0);
            if self.take(")") { inner } else { None }
        } else {
            self.atom()
        };
        self.depth -= 1;
        value
    }

    fn atom(&mut self) -> Option<i64> {
        let (kind, spelling) = (self.source.kind(self.at), self.source.spelling(self.at));
        self.at += 1;
        match kind {
            TokenKind::Number => super::integer(spelling),
            TokenKind::Identifier if spelling == b"defined" => self.defined(),
            TokenKind::Identifier if self.source.is(self.at, b'(') => {
                self.at = self.source.skip(self.at);
                super::sizes::size_of(self.source.spelling(self.at - 2)).filter(|_| spelling == b"sizeof")
            }
            TokenKind::Identifier => match (self.value_of)(spelling) {
                Macro::Unknown => None,
                Macro::Undefined => Some(0),
                Macro::Is(value) => Some(value),
            },
            _ => None,
        }
    }

    fn defined(&mut self) -> Option<i64> {
        let in_parentheses = self.take("(");
        let known = (self.value_of)(self.source.spelling(self.at));
        self.at += 1 + usize::from(in_parentheses);
        (known != Macro::Unknown).then_some(i64::from(known != Macro::Undefined))
    }
}

fn apply(operator: &str, left: i64, right: i64) -> Option<i64> {
    match operator {
        "==" => Some((left == right).into()),
        "!=" => Some((left != right).into()),
        "<=" => Some((left <= right).into()),
        ">=" => Some((left >= right).into()),
        "<" => Some((left < right).into()),
        ">" => Some((left > right).into()),
        "<<" => left.checked_shl(right.try_into().ok()?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        _ => left.checked_rem(right),
    }
}
