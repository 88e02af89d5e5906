//! Tokens alone show that most statements turn no floating-point value into an integer, which spares the parser.
//!
//! Each name counts with every type that it may have, so the search errs on the side of more statements.

use super::Model;
use super::name::{NEAREST_DECLARATIONS, key};
use super::scalars::{Scalar, is_built_in, result_by_name};
use crate::syntax::{Body, Token, TokenKind, WrittenType, floating_bits, is_keyword};
use crate::table::names::{DOUBLE_CONSTANTS, FLOAT_CONSTANTS};
use rustc_hash::{FxHashMap, FxHashSet};

/// A macro that names others is followed this far, and may be anything from there on.
const DEEPEST_MACRO: usize = 4;

/// A set of kinds of number has a bit for each. An integer's bit lies two above that of the values that matter to it.
type Kinds = u8;
const FLOATING: Kinds = 1;
const DOUBLE: Kinds = 2;
const OTHER_INTEGER: Kinds = FLOATING << 2;
const INT: Kinds = DOUBLE << 2;
const INTEGERS: Kinds = INT | OTHER_INTEGER;
const ANY: Kinds = FLOATING | DOUBLE | INTEGERS;

fn kinds_of(scalar: Scalar) -> Kinds {
    match scalar {
        Scalar::Floating { bits: 64 } => FLOATING | DOUBLE,
        Scalar::Floating { .. } => FLOATING,
        Scalar::Integer { bits: 32, .. } => INT,
        Scalar::Integer { .. } | Scalar::Parameter(_) => OTHER_INTEGER,
        _ => 0,
    }
}

/// A name stands for values, types or parameters of these kinds.
#[derive(Clone, Copy, Default)]
struct Mention {
    values: Kinds,
    types: Kinds,
    parameters: Kinds,
}

impl Mention {
    fn of_value(values: Kinds) -> Mention {
        Mention { values, ..Mention::default() }
    }

    fn add(&mut self, other: Mention) {
        self.values |= other.values;
        self.types |= other.types;
        self.parameters |= other.parameters;
    }
}

/// A statement has shown these kinds so far.
#[derive(Clone, Copy, Default)]
struct Seen {
    values: Kinds,
    /// A value may be converted to these.
    targets: Kinds,
    /// The statement has been listed.
    is_listed: bool,
}

/// This is the state of a declaration within one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Declaring {
    types: Kinds,
    is_in_value: bool,
    is_alias: bool,
    /// A comma ends the declaration, and not just one of its names.
    is_parameter: bool,
}

pub struct Truncations<'a, 'm> {
    model: &'m Model<'a>,
    template_parameters: FxHashSet<&'a [u8]>,
    /// These names are declared outside any function, or by the language.
    shared: FxHashMap<&'a [u8], Option<Mention>>,
    locals: FxHashMap<&'a [u8], Mention>,
}

impl<'a, 'm> Truncations<'a, 'm> {
    pub fn new(model: &'m Model<'a>) -> Self {
        let keywords = model.source.places_of(b"typename").chain(model.source.places_of(b"class"));
        let template_parameters = keywords.map(|at| model.source.spelling(at + 1)).collect();
        Truncations { model, template_parameters, shared: FxHashMap::default(), locals: FxHashMap::default() }
    }

    /// This gives a token of each statement that may have such a conversion, other than from `float` to 32 bits.
    pub fn candidates_in(&mut self, body: &Body) -> Vec<Token<'a>> {
        let Model { source, file, .. } = self.model;
        let (mut seen, mut declaring) = (Seen::default(), Declaring::default());
        let (mut outer, mut found) = (Vec::new(), Vec::new());
        self.locals.clear();
        if body.is_macro {
            let parameters = source.slice(body.head.clone()).identifiers().skip(1);
            self.locals.extend(parameters.map(|name| (name.spelling(), Mention::of_value(ANY))));
        }
        let start = if body.is_macro { body.code.start } else { body.head.start };
        for token in source.slice(start..body.code.end).tokens() {
            let kind = token.kind();
            let matters = matches!(kind, TokenKind::Identifier | TokenKind::Number) || token.is_any(b"([{}]);,=");
            if !matters || token.in_directive() != body.is_macro || !file.is_active(token.at) {
                continue;
            }
            match kind {
                TokenKind::Punct(open @ (b'(' | b'[' | b'{')) => {
                    let is_apart = token.at == body.code.start && !body.is_macro || token.keeps_values();
                    outer.push((is_apart.then(|| std::mem::take(&mut seen)), declaring));
                    declaring = Declaring { is_parameter: open == b'(' && !is_apart, ..Declaring::default() };
                }
                TokenKind::Punct(b')' | b']' | b'}') => {
                    let (before, around) = outer.pop().unwrap_or_default();
                    let ends_statement = before.is_some() && !token.is_any(b"]") && !token.next().is_any(b",;)");
                    (seen, declaring) =
                        (before.unwrap_or(seen), if ends_statement { Declaring::default() } else { around });
                }
                TokenKind::Punct(b';') => (seen, declaring) = Default::default(),
                TokenKind::Punct(b',') if declaring.is_parameter => {
                    declaring = Declaring { is_parameter: true, ..Declaring::default() }
                }
                TokenKind::Punct(b',') => declaring.is_in_value = false,
                TokenKind::Punct(_) if token.is_in_comparison() => {}
                TokenKind::Punct(_) => (seen.targets, declaring.is_in_value) = (seen.targets | seen.values, true),
                _ if token.reads("return") => {
                    seen.targets |= body.name.map_or(0, |at| self.declared(source.token(at)));
                    declaring.is_in_value = true;
                }
                _ => {
                    let Mention { values, types, parameters } = self.read(token, &mut declaring);
                    seen.values |= values | types;
                    seen.targets |= types | parameters;
                }
            }
            if seen.values & (seen.targets & INTEGERS) >> 2 != 0 && !seen.is_listed && token.at >= body.code.start {
                seen.is_listed = true;
                found.push(token);
            }
        }
        found
    }

    /// A name that may be declared here is noted.
    fn read(&mut self, token: Token<'a>, declaring: &mut Declaring) -> Mention {
        let name = token.spelling();
        if declaring.types != 0 && !declaring.is_in_value && token.is_identifier() && token.next().is_any(b"(;=,[){:") {
            let local = self.locals.entry(name).or_default();
            *(if declaring.is_alias { &mut local.types } else { &mut local.values }) |= declaring.types;
        } else if token.next().is_any(b"=") && token.previous().reads("using") {
            let kinds = self.declared(token);
            self.locals.entry(name).or_default().types |= kinds;
        }
        let mention = self.mention(token, 0);
        if !declaring.is_in_value {
            declaring.types |= if name == b"auto" { ANY } else { mention.types };
            declaring.is_alias |= name == b"typedef";
        }
        mention
    }

    fn written(&self, written: &WrittenType, place: Token<'a>) -> Kinds {
        if written.identifiers.ends_with(b"auto") { ANY } else { kinds_of(self.model.element_written(written, place)) }
    }

    fn declared(&self, name: Token<'a>) -> Kinds {
        self.written(&name.written_type(), name)
    }

    fn mention(&mut self, token: Token<'a>, depth: usize) -> Mention {
        let name = token.spelling();
        if !token.is_identifier() {
            return Mention::of_value(floating_bits(token).map_or(0, |bits| kinds_of(Scalar::Floating { bits })));
        }
        if let Some(&local) = self.locals.get(name).filter(|_| !token.is_member_access() && depth == 0) {
            // A local name may hide another in only a part of the body.
            let mut both = self.known(token, depth).unwrap_or_default();
            both.add(local);
            return both;
        }
        if let Some(known) = self.known(token, depth).or(token.is_member_access().then(Mention::default)) {
            return known;
        }
        let (source, all) = (self.model.source, self.model.file.declarations_of(name));
        let shared = all.iter().take(NEAREST_DECLARATIONS).map(|it| source.token(it.at));
        let found = Mention::of_value(shared.fold(0, |all, name| all | self.declared(name)));
        self.shared.insert(name, Some(found));
        found
    }

    /// The result is None for a name that neither the language nor an outline declares.
    fn known(&mut self, token: Token<'a>, depth: usize) -> Option<Mention> {
        let (model, name) = (self.model, token.spelling());
        if let Some(&known) = self.shared.get(name) {
            return known;
        }
        let mut parts = Vec::new();
        let r#type = name.strip_prefix(b"make_").unwrap_or(name);
        if is_built_in(r#type) {
            parts.push(Mention { types: model.scalar_named(r#type, token).map_or(0, kinds_of), ..Mention::default() });
        }
        if self.template_parameters.contains(name) {
            parts.push(Mention { types: OTHER_INTEGER, ..Mention::default() });
        }
        let constant = [(&FLOAT_CONSTANTS, 32), (&DOUBLE_CONSTANTS, 64)].into_iter().find(|(it, _)| it.has(name));
        let results = [result_by_name(name, Some(Scalar::INT)), model.result_of_row(name)].into_iter().flatten();
        let scalars = results.chain(constant.map(|(_, bits)| Scalar::Floating { bits }));
        parts.extend(scalars.map(|scalar| Mention::of_value(kinds_of(scalar) & !INTEGERS)));
        for declared in model.context.closure.declarations(key(r#type)).take(8) {
            let kinds = self.written(&declared.r#type, token);
            parts.push(Mention { values: kinds, types: if declared.is_alias { kinds } else { 0 }, parameters: 0 });
        }
        if model.context.closure.routines(key(name)).next().is_some() {
            parts.push(self.of_routine(name, depth));
        }
        let is_known = !parts.is_empty() || is_keyword(name) || model.goal.table.get(name).is_some();
        let mut all = Mention::default();
        parts.into_iter().for_each(|part| all.add(part));
        *self.shared.entry(name).or_insert(is_known.then_some(all))
    }

    /// A function of this file brings its parameters, and a macro with none brings what it stands for.
    fn of_routine(&mut self, name: &[u8], depth: usize) -> Mention {
        let (Model { source, file, .. }, mut found) = (self.model, Mention::default());
        for name in file.occurrences(name).take(NEAREST_DECLARATIONS) {
            match source.define_at(name.at) {
                Some(define) if define.name != name.at || define.parameters.is_some() => {}
                Some(_) if depth >= DEEPEST_MACRO => found.values = ANY,
                Some(define) => {
                    let mentions = source.slice(define.body).tokens().map(|token| self.mention(token, depth + 1));
                    found.values |= mentions.fold(0, |all, it| all | it.values | it.types);
                }
                None if file.body_at(name).is_some_and(|body| body.code.contains(&name.at)) => {}
                None => {
                    let parameters = name.arguments().unwrap_or_default();
                    found.parameters |= parameters.iter().fold(0, |all, it| all | self.declared(it.last()));
                }
            }
        }
        found
    }
}
