//! This module infers whether an expression in a syntax tree is an integer or a floating-point number, and how wide.

use super::Model;
use super::name::key;
use crate::syntax::{Declared, Form, Node, Token, TokenKind, WrittenType, floating_bits, is_vector_type, size_of};
use crate::table::names::*;

/// Inference goes through at most this many declarations and operations.
const DEEPEST: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar<'a> {
    Bool,
    Integer {
        bits: u32,
        is_signed: bool,
    },
    Floating {
        bits: u32,
    },
    /// The type is the template parameter of this name.
    Parameter(&'a [u8]),
    /// The type is a class, or any other named type that is not a number.
    Class,
    Unknown,
}

impl Scalar<'_> {
    pub const INT: Scalar<'static> = Scalar::Integer { bits: 32, is_signed: true };
    const UNSIGNED: Scalar<'static> = Scalar::Integer { bits: 32, is_signed: false };

    /// `idents` spells a type of the language or of the standard library.
    fn built_in(idents: &[u8]) -> Option<Scalar<'static>> {
        let has = |ident: &str| idents.split(|&byte| byte == b' ').any(|own| own == ident.as_bytes());
        let last = idents.rsplit(|&byte| byte == b' ').next()?;
        let bits = match last {
            b"bool" => return Some(Scalar::Bool),
            b"float" | b"double" => return Some(Scalar::Floating { bits: size_of(last)? as u32 * 8 }),
            b"half" | b"__half" | b"half2" | b"__half2" => return Some(Scalar::Class),
            _ if is_vector_type(last) => return None,
            [.., b'1'] => return size_of(last).map(|_| Scalar::Class),
            _ if has("long") || matches!(last, b"ptrdiff_t" | b"intptr_t" | b"uintptr_t" | b"ssize_t") => 64,
            _ if has("short") => 16,
            b"signed" => 32,
            _ => size_of(last)? as u32 * 8,
        };
        Some(Scalar::Integer { bits, is_signed: !has("unsigned") && !last.starts_with(b"u") && last != b"size_t" })
    }

    /// This gives the type of an arithmetic operation on both.
    fn with(self, other: Self) -> Self {
        match (self, other) {
            (Scalar::Class, _) | (_, Scalar::Class) => Scalar::Class,
            (Scalar::Floating { bits }, Scalar::Floating { bits: more }) => Scalar::Floating { bits: bits.max(more) },
            (floating @ Scalar::Floating { .. }, _) | (_, floating @ Scalar::Floating { .. }) => floating,
            (Scalar::Unknown, _) | (_, Scalar::Unknown) => Scalar::Unknown,
            (parameter @ Scalar::Parameter(_), _) | (_, parameter @ Scalar::Parameter(_)) => parameter,
            _ => {
                let rank = |scalar| match scalar {
                    Scalar::Integer { bits: bits @ 32.., is_signed } => (bits, !is_signed),
                    _ => (32, false),
                };
                let (bits, is_unsigned) = rank(self).max(rank(other));
                Scalar::Integer { bits, is_signed: !is_unsigned }
            }
        }
    }
}

/// A type is a scalar, or pointers, arrays or a vector of it.
#[derive(Clone, Copy, PartialEq)]
struct Type<'a> {
    scalar: Scalar<'a>,
    depth: u8,
    is_vector: bool,
}

impl<'a> From<Scalar<'a>> for Type<'a> {
    fn from(scalar: Scalar<'a>) -> Type<'a> {
        Type { scalar, depth: 0, is_vector: false }
    }
}

impl<'a> Type<'a> {
    fn plain(self) -> Scalar<'a> {
        if self.depth > 0 || self.is_vector { Scalar::Class } else { self.scalar }
    }

    fn element(self) -> Type<'a> {
        self.depth.checked_sub(1).map_or(Scalar::Unknown.into(), |depth| Type { depth, ..self })
    }

    /// This gives what two declarations of one name agree on. Of `float` and `double`, the wider counts.
    fn or(self, other: Type<'a>) -> Type<'a> {
        match (self.scalar, other.scalar) {
            _ if self == other => self,
            (Scalar::Floating { .. }, Scalar::Floating { .. }) if self.depth == other.depth => {
                Type { scalar: self.scalar.with(other.scalar), ..self }
            }
            _ => Scalar::Unknown.into(),
        }
    }
}

/// The name is that of a scalar or a vector type that needs no declaration.
pub(super) fn is_built_in(name: &[u8]) -> bool {
    Scalar::built_in(name).is_some() || is_vector_type(name) || name == b"dim3"
}

/// The stem of `floor`, `floorf` and `__floorf` is `floor`. The flag is true if the name has the suffix `f`.
pub(super) fn maths_stem(name: &[u8]) -> Option<(&[u8], bool)> {
    let name = name.strip_prefix(b"__").or(name.strip_prefix(b"gpuport_")).unwrap_or(name);
    let stems = [Some((name, false)), name.strip_suffix(b"f").map(|stem| (stem, true))];
    stems.into_iter().flatten().find(|(stem, _)| FLOATING_FUNCTIONS.has(stem))
}

impl<'a> Model<'a> {
    pub fn scalar_of(&self, expression: Node<'a>) -> Scalar<'a> {
        self.type_of(expression, 0).plain()
    }

    /// `place` is where the type is written.
    pub fn scalar_written(&self, written: &WrittenType, place: Token<'a>) -> Scalar<'a> {
        self.type_written(written, place, 0).plain()
    }

    /// This is like `scalar_written`, but gives the type of the elements of an array or a vector.
    pub fn element_written(&self, written: &WrittenType, place: Token<'a>) -> Scalar<'a> {
        self.type_written(written, place, 0).scalar
    }

    /// The identifier names a scalar type or a vector of it. The result is None if it names no such type.
    pub fn scalar_named(&self, name: &[u8], place: Token<'a>) -> Option<Scalar<'a>> {
        Some(self.type_named(name, place, 0)?.scalar)
    }

    fn type_written(&self, written: &WrittenType, place: Token<'a>, depth: usize) -> Type<'a> {
        let last = written.identifiers.rsplit(|&byte| byte == b' ').next().unwrap_or_default();
        let named =
            Scalar::built_in(&written.identifiers).map(Type::from).or_else(|| self.type_named(last, place, depth));
        let is_class = last.ends_with(b"<") || self.goal.table.get(last).is_some();
        let base = named.unwrap_or(if is_class { Scalar::Class } else { Scalar::Unknown }.into());
        Type { depth: base.depth.saturating_add(written.depth), ..base }
    }

    fn type_named(&self, name: &[u8], place: Token<'a>, depth: usize) -> Option<Type<'a>> {
        if let [element @ .., _] = name
            && (is_vector_type(name) || name == b"dim3")
        {
            let scalar = if name == b"dim3" { Scalar::UNSIGNED } else { Scalar::built_in(element)? };
            return Some(Type { scalar, depth: 0, is_vector: true });
        }
        if let Some(scalar) = Scalar::built_in(name).filter(|_| name != b"half") {
            return Some(scalar.into());
        }
        let declarations = Some(self.file.declarations_of(name)).filter(|_| depth < DEEPEST)?;
        let mut locals =
            declarations.iter().rev().filter(|it| it.local_scope.as_ref().is_some_and(|all| all.contains(&place.at)));
        let local = locals.next().map(|declaration| (self.source.token(declaration.at), &declaration.what));
        match local {
            Some((name, _)) if matches!(name.previous().spelling(), b"class" | b"typename") => {
                Some(Scalar::Parameter(name.spelling()).into())
            }
            Some((name, what)) if *what == Declared::Typedef || name.previous().reads("using") => {
                Some(self.type_written(&name.written_type(), name, depth + 4))
            }
            Some(_) => None,
            None => {
                let aliases = self.context.closure.declarations(key(name)).filter(|it| it.is_alias).take(4);
                aliases.map(|alias| self.type_written(&alias.r#type, place, depth + 8)).reduce(Type::or)
            }
        }
    }

    fn type_of(&self, expression: Node<'a>, depth: usize) -> Type<'a> {
        let of = |part: Node<'a>| self.type_of(part, depth + 1);
        let is_floating = |it: Type| matches!(it.plain(), Scalar::Floating { .. });
        match expression.inner().form() {
            _ if depth >= DEEPEST => Scalar::Unknown.into(),
            Form::Literal(literal) => type_of_literal(literal).into(),
            Form::Name(name) => self.type_of_name(name, depth),
            Form::Member { owner, name } => match of(owner) {
                Type { scalar, is_vector: true, .. } => scalar.into(),
                _ => self.declared_elsewhere(name, depth),
            },
            Form::Subscript { array: pointer, .. } | Form::Unary { operator: "*", operand: pointer } => {
                of(pointer).element()
            }
            Form::Unary { operator: "&", operand } => {
                Type { depth: of(operand).depth.saturating_add(1), ..of(operand) }
            }
            Form::Unary { operator: "!", .. }
            | Form::Binary { operator: "<" | ">" | "<=" | ">=" | "==" | "!=" | "&&" | "||", .. } => Scalar::Bool.into(),
            Form::Unary { operand, .. } | Form::Binary { operator: "<<" | ">>", left: operand, .. } => {
                match of(operand) {
                    pointer @ Type { depth: 1.., .. } => pointer,
                    other => other.plain().with(Scalar::INT).into(),
                }
            }
            Form::Binary { operator: ",", right: value, .. } | Form::Assignment { left: value, .. } => of(value),
            Form::Binary { left, right, .. } | Form::If { then: left, otherwise: Some(right), .. } => {
                match (of(left), of(right)) {
                    (Type { depth: 1.., .. }, Type { depth: 1.., .. }) => Scalar::Unknown.into(),
                    (pointer @ Type { depth: 1.., .. }, _) | (_, pointer @ Type { depth: 1.., .. }) => pointer,
                    (vector @ Type { is_vector: true, .. }, _) | (_, vector @ Type { is_vector: true, .. }) => vector,
                    (left, right) if is_floating(left) || is_floating(right) || left.scalar != Scalar::Class => {
                        left.scalar.with(right.scalar).into()
                    }
                    (left, _) => left,
                }
            }
            Form::Cast { to, .. } => self.type_written(&WrittenType::of_cast(to), to.first(), depth),
            Form::Call { name: Some(name), arguments, .. } => self.result_of(name, &arguments, depth),
            _ => Scalar::Unknown.into(),
        }
    }

    fn type_of_name(&self, name: Token<'a>, depth: usize) -> Type<'a> {
        let Some(declaration) = self.file.resolve(name) else {
            return match name.spelling() {
                ident if BUILTIN_INDICES.has(ident) => Type { scalar: Scalar::UNSIGNED, depth: 0, is_vector: true },
                ident if FLOAT_CONSTANTS.has(ident) => Scalar::Floating { bits: 32 }.into(),
                ident if DOUBLE_CONSTANTS.has(ident) => Scalar::Floating { bits: 64 }.into(),
                b"warpSize" | b"GPUPORT_WARP_SIZE" => Scalar::INT.into(),
                _ => self.declared_elsewhere(name, depth),
            };
        };
        let declared = self.source.token(declaration.at);
        let written = declared.written_type();
        if declaration.what != Declared::Macro && !name.is_macro_parameter() && !written.identifiers.ends_with(b"auto")
        {
            return self.type_written(&written, declared, depth);
        }
        // Of a macro's arguments, one that is floating is what matters.
        let given = self.values_of(name).given.into_iter().take(8).map(|value| self.type_of(value, depth + 8));
        given
            .max_by_key(|it| if let Scalar::Floating { bits } = it.plain() { bits } else { 0 })
            .unwrap_or(Scalar::Unknown.into())
    }

    /// This gives the type of a member, a function's result or a variable outside any function.
    fn declared_elsewhere(&self, name: Token<'a>, depth: usize) -> Type<'a> {
        let all = self.context.closure.declarations(key(name.spelling())).take(8);
        all.map(|declared| self.type_written(&declared.r#type, name, depth + 4))
            .reduce(Type::or)
            .unwrap_or(Scalar::Unknown.into())
    }

    fn result_of(&self, function: Token<'a>, arguments: &[Node<'a>], depth: usize) -> Type<'a> {
        let name = function.spelling();
        if let Some(cast) = self.type_named(name.strip_prefix(b"make_").unwrap_or(name), function, depth) {
            return cast;
        }
        let keeps_type = TYPE_KEEPING_FUNCTIONS.has(name);
        if !keeps_type && self.context.closure.declarations(key(name)).next().is_some() {
            return self.declared_elsewhere(function, depth);
        }
        if name.starts_with(b"tex") {
            let fetched = function.template_arguments().map(WrittenType::of_cast);
            return fetched.map_or(Scalar::Unknown.into(), |it| self.type_written(&it, function, depth));
        }
        let counted =
            if keeps_type || maths_stem(name).is_some_and(|(_, is_float)| !is_float) { arguments } else { &[] };
        let common = counted.iter().map(|argument| self.type_of(*argument, depth + 2).plain()).reduce(Scalar::with);
        result_by_name(name, common).or_else(|| self.result_of_row(name)).unwrap_or(Scalar::Unknown).into()
    }

    pub(super) fn result_of_row(&self, name: &[u8]) -> Option<Scalar<'static>> {
        let mut results = self.goal.table.get(name)?.signatures().map(|it| Scalar::built_in(it.result.as_bytes()));
        results.next()?.filter(|first| results.all(|other| other == Some(*first)))
    }
}

/// This gives the result of a function of the maths library, whose arguments have a type in common.
pub(super) fn result_by_name<'a>(name: &[u8], common: Option<Scalar<'a>>) -> Option<Scalar<'a>> {
    match (maths_stem(name), common) {
        (Some((_, true)), _) | (Some(_), Some(Scalar::Unknown | Scalar::Parameter(_))) => {
            Some(Scalar::Floating { bits: 32 })
        }
        (Some(_), Some(Scalar::Integer { .. })) => Some(Scalar::Floating { bits: 64 }),
        (Some(_), _) => common,
        _ if TYPE_KEEPING_FUNCTIONS.has(name) => common,
        _ if FLOAT_RESULTS.has(name) => Some(Scalar::Floating { bits: 32 }),
        _ if DOUBLE_RESULTS.has(name) => Some(Scalar::Floating { bits: 64 }),
        _ => None,
    }
}

fn type_of_literal(literal: Token) -> Scalar<'static> {
    let suffix = Vec::from_iter(
        literal.spelling().iter().rev().map(u8::to_ascii_lowercase).take_while(|byte| b"ul".contains(byte)),
    );
    match (floating_bits(literal), literal.integer()) {
        (Some(bits), _) => Scalar::Floating { bits },
        (_, Some(value)) => {
            let is_long = suffix.contains(&b'l') || u32::try_from(value).is_err();
            let is_signed = !suffix.contains(&b'u') && (is_long || i32::try_from(value).is_ok());
            Scalar::Integer { bits: if is_long { 64 } else { 32 }, is_signed }
        }
        _ if literal.kind() == TokenKind::String => Scalar::Class,
        _ => Scalar::INT,
    }
}
