//! An outline lists a file's functions, macros and other shared names, in as much detail as other files' kernels need.

use super::SourceFile;
use super::effects::{Atomic, Effects};
use super::name::{Key, Name, key};
use super::space::{ExecutionSpace, macros_in};
use crate::syntax::{Body, Macro, Source, Token, TokenKind, TokenRange, WrittenType, evaluate, is_keyword};
use crate::table::names::ATOMIC_CLASSES;

#[derive(Default)]
pub struct Outline {
    /// The routines are in the order of `Source::bodies`.
    pub routines: Vec<Routine>,
    pub declarations: Vec<(Key, Declaration)>,
}

/// A routine is a function or a macro.
pub struct Routine {
    pub name: Name,
    /// Its code starts at this token.
    pub start: usize,
    pub kind: RoutineKind,
    pub arity: usize,
    /// Only its own attributes count here.
    pub space: ExecutionSpace,
    /// These identifiers among its specifiers may be macros. The number says how many can be its type instead.
    pub specifiers: (Vec<Key>, usize),
    /// It may run on the GPU with no attribute of its own.
    pub may_be_unmarked: bool,
    pub has_device_lambda: bool,
    /// The effects of its callees don't count here.
    pub effects: Effects,
    pub has_loop: bool,
    /// A branch of it stores something and returns.
    pub has_early_return: bool,
    /// The list is in order of key, and has each identifier once.
    pub identifiers: Vec<Identifier>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RoutineKind {
    Function,
    /// An operator or a lambda is called without a name.
    Anonymous,
    ObjectMacro,
    FunctionMacro,
}

impl RoutineKind {
    pub fn is_macro(self) -> bool {
        matches!(self, RoutineKind::ObjectMacro | RoutineKind::FunctionMacro)
    }
}

#[derive(Clone, Copy)]
pub struct Identifier {
    pub key: Key,
    /// It is called, or is the class of an object that is made.
    pub is_called: bool,
    /// It stands somewhere without being called.
    pub is_mentioned: bool,
    /// It stands somewhere under an `if` or a `switch`.
    pub is_conditional: bool,
    pub is_assigned: bool,
}

/// This describes a name that is declared outside any function.
#[derive(Clone)]
pub struct Declaration {
    pub r#type: WrittenType,
    pub is_alias: bool,
    /// Only a constant or a macro that is an integer by itself has a value.
    pub value: Option<i64>,
}

impl SourceFile<'_> {
    pub fn has_atomic_classes(&self) -> bool {
        *self.has_atomic_classes.get_or_init(|| has_atomic_classes(&self.source))
    }
}

impl Outline {
    pub fn new(source: &Source) -> Outline {
        let (bodies, has_atomic_classes) = (source.bodies(), has_atomic_classes(source));
        let routines = bodies.iter().map(|body| Routine::new(source, body, has_atomic_classes)).collect();
        Outline { routines, declarations: declarations(source, &bodies) }
    }
}

pub fn has_atomic_classes(source: &Source) -> bool {
    source.identifiers_starting("atomic").any(|at| ATOMIC_CLASSES.has(source.spelling(at)))
}

impl Routine {
    fn new(source: &Source, body: &Body, has_atomic_classes: bool) -> Routine {
        let (head, code, whole) =
            (source.slice(body.head.clone()), source.slice(body.code.clone()), source.slice(body.whole()));
        let (name, declared) = (body.name.map(|at| source.token(at)), source.head_of(body));
        let kind = match name {
            _ if body.is_macro && head.len() == 1 => RoutineKind::ObjectMacro,
            _ if body.is_macro => RoutineKind::FunctionMacro,
            Some(name) if !name.reads("operator") => RoutineKind::Function,
            _ => RoutineKind::Anonymous,
        };
        let is_attribute = body.is_macro && !code.tokens().any(|token| token.is_any(b";{"));
        let (specifiers, types) = match declared {
            Some(declared) => macros_in(declared),
            None => (
                Vec::from_iter(if is_attribute { code } else { head }.outer().filter(|it| it.is_identifier())),
                usize::MAX,
            ),
        };
        let has_device_lambda =
            !is_attribute && (code.has_identifier("__device__") || code.has_identifier("__global__"));
        let mut routine = Routine {
            name: name.map_or(&[][..], Token::spelling).into(),
            start: body.code.start,
            kind,
            arity: declared.map_or(0, |declared| declared.parameters.split().len()),
            space: ExecutionSpace::written_in(if is_attribute { code } else { head }),
            specifiers: (specifiers.iter().map(|ident| key(ident.spelling())).collect(), types),
            may_be_unmarked: body.is_macro || head.has_identifier("constexpr"),
            has_device_lambda,
            effects: Effects::NONE,
            has_loop: false,
            has_early_return: false,
            identifiers: Vec::new(),
        };
        routine.read(whole, name, has_atomic_classes);
        routine
    }

    fn read(&mut self, whole: TokenRange, name: Option<Token>, has_atomic_classes: bool) {
        let (mut conditional_end, mut is_volatile, mut stored) = (0, false, None);
        let (mut counts, mut reads_count) = (0, false);
        self.identifiers.reserve(whole.len() / 2);
        for token in whole.words_and_signs().filter(|token| Some(*token) != name) {
            let (ident, is_conditional) = (token.spelling(), token.at < conditional_end);
            if token.is_any(b"=") && token.at > self.start && is_store(token) {
                (self.effects, stored) = (self.effects | Effects::STORES, token.bracket());
            }
            if !matches!(token.kind(), TokenKind::Identifier | TokenKind::String) {
                continue;
            }
            let effects = Effects::of(token, whole, has_atomic_classes);
            self.effects |= effects;
            if effects == Effects::SIGNALS && Atomic::named(token, has_atomic_classes) == Some(Atomic::Count) {
                counts += 1;
                reads_count |= token.call().is_some_and(|call| !call.discards_result());
            }
            stored = if effects.has(Effects::SIGNALS) { token.bracket() } else { stored };
            match ident {
                b"if" | b"else" | b"switch" => conditional_end = conditional_end.max(end_of_branch(token)),
                b"for" | b"while" => self.has_loop = true,
                b"return" => self.has_early_return |= is_conditional && stored == token.bracket(),
                b"volatile" => is_volatile |= !crate::syntax::asm::KEYWORDS.has(token.previous().spelling()),
                _ if token.kind() == TokenKind::String && effects.has(Effects::BARRIER) => {
                    self.identifiers.push(Identifier {
                        key: key(b"__syncthreads"),
                        is_called: true,
                        is_mentioned: false,
                        is_conditional,
                        is_assigned: false,
                    });
                }
                _ if token.kind() == TokenKind::String || is_keyword(ident) => {}
                _ => {
                    let is_called = token.may_run_code();
                    // Every barrier has one key, so that a conditional one is easy to find.
                    let key = key(if effects.has(Effects::BARRIER) { b"__syncthreads" } else { ident });
                    self.identifiers.push(Identifier {
                        key,
                        is_called,
                        is_mentioned: !is_called,
                        is_conditional,
                        is_assigned: token.is_assigned(),
                    });
                }
            }
        }
        let is_seen = (is_volatile || self.effects.has(Effects::PAUSES)) && self.effects.has(Effects::STORES);
        // A loop that takes a count back may be trying for a semaphore.
        let may_poll = is_volatile || self.has_loop && reads_count && counts > 1;
        self.effects |= Effects::POLLS.only_if(may_poll) | Effects::SIGNALS.only_if(is_seen);
        self.identifiers.sort_unstable_by_key(|ident| ident.key);
        self.identifiers.dedup_by(|later, kept| {
            if later.key == kept.key {
                kept.is_called |= later.is_called;
                kept.is_mentioned |= later.is_mentioned;
                kept.is_conditional |= later.is_conditional;
                kept.is_assigned |= later.is_assigned;
            }
            later.key == kept.key
        });
        self.identifiers.shrink_to_fit();
    }
}

/// A store is an `=` that assigns through a pointer, a subscript or a member.
fn is_store(sign: Token) -> bool {
    let is_compound = sign.previous().is_any(b"+-*/|&^");
    let last = if is_compound { sign.previous().previous() } else { sign.previous() };
    let is_dereferenced = || {
        let start = last.postfix().map(|left| left.first().previous());
        start.is_some_and(|lead| lead.is_any(b"*") && !lead.previous().is_identifier() || lead.is_any(b")"))
    };
    (is_compound || sign.is_assignment_sign()) && (last.is_any(b"]") || last.is_member_access() || is_dereferenced())
}

/// This finds the token after the statement that an `if`, an `else` or a `switch` governs.
fn end_of_branch(keyword: Token) -> usize {
    let end = keyword.rest_of_statement().following();
    end.contents().map_or(end, TokenRange::following).at + 1
}

fn declarations(source: &Source, bodies: &[Body]) -> Vec<(Key, Declaration)> {
    let value_of =
        |value: TokenRange| evaluate(source, &value.range(), &|_| Macro::Unknown).filter(|_| value.len() < 32);
    let (mut found, mut functions, mut at) = (Vec::new(), bodies.iter().filter(|it| !it.is_macro).peekable(), 0);
    while at < source.len() {
        let name = source.token(at);
        at = match source.directive_at(at) {
            Some(line) => line.end + 1,
            None if name.is_any(b"([") => source.skip(at),
            None => functions.next_if(|body| body.code.start <= at).map_or(at + 1, |body| body.code.end.max(at + 1)),
        };
        let follows_type = || name.previous().is_identifier() || name.previous().is_any(b"*&>,");
        if name.is_identifier() && !name.in_directive() && name.next().is_any(b";,[=(:") && follows_type() {
            let lead = name.statement_so_far();
            let is_constant = lead.outer().any(|ident| ident.spelling().starts_with(b"const") || ident.reads("enum"));
            let declaration = Declaration {
                r#type: name.written_type(),
                is_alias: lead.has_identifier("typedef") || name.previous().reads("using"),
                value: is_constant.then(|| name.initializer()).flatten().and_then(|value| value_of(*value)),
            };
            found.push((key(name.spelling()), declaration));
        }
    }
    for body in bodies.iter().filter(|body| body.is_macro && body.head.len() == 1 && !body.code.is_empty()) {
        let code = source.slice(body.code.clone());
        let is_alias = code.tokens().all(Token::is_identifier);
        let r#type = if is_alias { WrittenType::of_cast(code) } else { literal_type(code) };
        found.push((key(source.spelling(body.head.start)), Declaration { r#type, is_alias, value: value_of(code) }));
    }
    found
}

/// The type is empty unless the expression has only literals, and is floating.
fn literal_type(code: TokenRange) -> WrittenType {
    let widths = code.tokens().filter(|_| code.identifiers().next().is_none()).filter_map(crate::syntax::floating_bits);
    let idents = widths.max().map_or("", |bits| if bits == 32 { "float" } else { "double" });
    WrittenType { identifiers: idents.as_bytes().into(), ..WrittenType::default() }
}
