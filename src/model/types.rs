//! This module infers the types of expressions, as far as declarations tell.

use super::Model;
use super::name::Name;
use crate::base::is_identifier_byte;
use crate::syntax::{Declared, Expr, LOOKAROUND, Operand, Token, TokenKind, is_vector_type, size_of};
use crate::table::names::{
    BUILTIN_INDICES, DATA_TYPE_CONSTANTS, DEVICE_POINTER, ELEMENT_GETTERS, TORCH_DEVICE_CALLS, TYPE_KEEPING_FUNCTIONS,
};
use crate::table::{Kind, Table};
use bstr::ByteSlice;

/// Inference goes through at most this many declarations, macros and parentheses.
const DEEPEST: usize = 8;

#[derive(PartialEq)]
pub enum Origin {
    /// The type has a row under this name.
    Vendors(Name),
    Other,
    Unknown,
}

/// A type is stored as its declaration writes it, less stars and qualifiers.
#[derive(Clone, PartialEq)]
pub struct Type(Vec<u8>);

impl Type {
    /// The base is the identifier that tells most, such as `int` in `unsigned int`. For `long long` it is `longlong`.
    pub fn base(&self) -> &[u8] {
        let idents = || self.0.split(|&byte| byte == b' ');
        if self.0.contains_str("long long") {
            return b"longlong";
        }
        idents().find(|ident| *ident == b"long").or(idents().next_back()).unwrap_or_default()
    }

    pub fn last_identifier(&self) -> &[u8] {
        self.0.rsplit(|&byte| byte == b' ').next().unwrap_or_default()
    }

    pub fn is_signed_long(&self) -> bool {
        self.base() == b"longlong" && !self.0.contains_str("unsigned")
    }

    pub(super) fn of_text(text: Vec<u8>) -> Type {
        Type(text)
    }

    /// A narrow integer has fewer than 64 bits.
    pub fn is_narrow_integer(&self) -> bool {
        let has = |part: &str| self.0.contains_str(part);
        !has("long") && !has("64") && (has("int") || has("unsigned"))
    }

    pub fn named(ident: Token) -> Type {
        Type(ident.spelling().into())
    }

    /// This gives the numeric type of a scalar, or of a vector's elements.
    pub fn element(&self) -> Option<Number> {
        match self.base() {
            b"dim3" => Some(Number::from_type(b"unsigned")),
            vector @ [element @ .., _] if is_vector_type(vector) => Some(Number::from_type(element)),
            base => size_of(base).map(|_| Number::from_type(&self.0)),
        }
    }
}

/// This is the type of an arithmetic expression.
#[derive(Clone, PartialEq)]
pub enum Number {
    Int,
    Floating,
    Named(Vec<u8>),
    Unknown,
}

impl Number {
    fn from_type(text: &[u8]) -> Number {
        match text {
            b"int" | b"int32_t" => Number::Int,
            b"float" | b"double" => Number::Floating,
            b"unsigned int" | b"uint" | b"uint32_t" => Number::Named(b"unsigned".into()),
            b"" | b"auto" => Number::Unknown,
            _ => Number::Named(text.into()),
        }
    }

    fn from_literal(text: &[u8]) -> Number {
        let marks: &[u8] = if text.starts_with(b"0x") { b".p" } else { b".eE" };
        match text.last() {
            _ if text.find_byteset(marks).is_some() => Number::Floating,
            _ if text.find_byteset(b"lL").is_some() || text.len() > 9 => Number::Unknown,
            Some(b'u' | b'U') => Number::from_type(b"unsigned"),
            _ => Number::Int,
        }
    }

    /// This gives the type of an operation on both.
    fn with(self, other: Number) -> Number {
        match (self, other) {
            (Number::Floating, _) | (_, Number::Floating) => Number::Floating,
            (left, right) if left == right => left,
            (Number::Int, Number::Named(name)) | (Number::Named(name), Number::Int)
                if matches!(&name[..], b"unsigned" | b"size_t") =>
            {
                Number::Named(name)
            }
            _ => Number::Unknown,
        }
    }
}

impl<'a> Model<'a> {
    /// The name is that of a variable, a member or a function, and only this file's declarations count.
    pub fn declared_type(&self, name: Token) -> Option<Type> {
        self.file.resolve(name).map(|declaration| Type(declaration.type_text))
    }

    /// This gives the type of the first cast or variable in an expression. A pointer counts as what it points to.
    pub fn leading_type(&self, expression: Expr) -> Option<Type> {
        expression.identifiers().find_map(|ident| {
            let is_type = size_of(ident.spelling()).is_some() || self.is_vendors_type(ident.spelling());
            if is_type { Some(Type(ident.spelling().into())) } else { self.declared_type(ident) }
        })
    }

    /// The expression ends at `last`. Pointers, references, arrays and containers count as their element.
    pub fn origin_of(&self, last: Token) -> Origin {
        self.follow(last, 0)
    }

    /// `name` is one of the vendor's types. A type whose name differs only by `_t` counts too.
    pub fn has_type(&self, expression: Expr, name: &str) -> bool {
        let first = expression.first().spelling();
        let is_named = |found: &[u8]| {
            found.strip_suffix(b"_t").unwrap_or(found) == name.strip_suffix("_t").unwrap_or(name).as_bytes()
        };
        // An earlier run may have converted the argument, and not the call.
        let converted = self.goal.table.get(name.as_bytes()).and_then(|row| row.to.as_deref());
        let is_converted = |found: &[u8]| converted.is_some_and(|to| to.as_bytes() == found);
        let is_constant =
            |table: &Table| table.get(first).is_some_and(|row| row.kind == Kind::Constant && row.support.is_none());
        is_converted(first)
            || name == "constant"
                && expression.len() == 1
                && (is_constant(&self.goal.table) || is_constant(&self.goal.target_table))
            || self.declared_type(expression.last()).is_some_and(|found| is_converted(found.last_identifier()))
            || name == "cudaDataType" && DATA_TYPE_CONSTANTS.has(first)
            || is_named(first)
            || matches!(self.origin_of(expression.last()), Origin::Vendors(found) if is_named(&found))
    }

    /// A variable is indirect if it is declared as a pointer or an array.
    pub fn is_indirect(&self, name: Token) -> bool {
        self.file.resolve(name).is_some_and(|declared| self.source.token(declared.at).declares_indirect())
    }

    /// The result is true if the file names the driver's device pointer, or sees a variable of that type.
    pub fn has_device_pointers(&self) -> bool {
        let names = DEVICE_POINTER.of(self.goal.source());
        *self.file.has_device_pointers.get_or_init(|| {
            self.file.uses().any(|used| names.has(used.name()))
                || names.spellings.iter().any(|name| self.context.closure.has_value_of(name))
        })
    }

    /// The expression ends at `last`. An array of device pointers doesn't count, and nor does a pointer to one.
    pub fn is_device_pointer(&self, last: Token) -> bool {
        let is_indirect = |at: usize| at == last.at || self.source.token(at).declares_indirect();
        !(last.is_identifier() && self.file.resolve(last).is_some_and(|declared| is_indirect(declared.at)))
            && matches!(self.origin_of(last), Origin::Vendors(name) if DEVICE_POINTER.of(self.goal.source()).has(&name))
    }

    /// The identifier may name the vector type itself, or an alias of it.
    pub fn vector_named(&self, ident: Token<'a>) -> Option<&'a [u8]> {
        let (names, role) = (&self.context.closure, self.context.role);
        let named = names.type_of(ident.spelling()).unwrap_or(ident.spelling());
        // The GPU compiler has the global name already, so the project's type of that name is for other builds.
        let is_shadowed = || names.own(named).any(|own| !role.is_in_gpu_unit || own.owner.is_some());
        (is_vector_type(named) && !is_shadowed()).then_some(named)
    }

    pub fn number_type(&self, expression: Expr) -> Number {
        self.number(expression, 0)
    }

    fn follow(&self, last: Token, depth: usize) -> Origin {
        let deeper = |last: Token| if depth < DEEPEST { self.follow(last, depth + 1) } else { Origin::Unknown };
        match (last.kind(), last.bracket()) {
            (TokenKind::Punct(b']'), Some(open)) => return deeper(open.previous()),
            (TokenKind::Punct(b')'), Some(open)) => {
                let callee = open.previous();
                return deeper(if ELEMENT_GETTERS.has(callee.spelling()) && callee.is_member_access() {
                    callee.previous().previous()
                } else if last.postfix().is_none_or(|whole| whole.first() != open) {
                    callee
                } else {
                    last.previous()
                });
            }
            (TokenKind::Identifier, _) => {}
            _ => return Origin::Unknown,
        }
        if TORCH_DEVICE_CALLS.has(last.spelling().strip_prefix(b"gpuport_").unwrap_or(last.spelling()))
            && last.is_qualified()
        {
            return Origin::Vendors(self.goal.source().pick("cudaDeviceProp", "hipDeviceProp_t").as_bytes().into());
        }
        let Some(declaration) = self.file.resolve(last) else {
            return self
                .context
                .closure
                .type_of(last.spelling())
                .map(Name::from)
                .map_or(Origin::Unknown, Origin::Vendors);
        };
        let name = self.source.token(declaration.at);
        if declaration.type_text == b"auto" && name.next().is_any(b"=") {
            return deeper(name.rest_of_statement().last());
        }
        let idents =
            || declaration.type_text.split(|&byte| !is_identifier_byte(byte)).filter(|ident| !ident.is_empty());
        match idents().find_map(|ident| self.vendor_type(ident)) {
            Some(name) => Origin::Vendors(name),
            None if declaration.what == Declared::Macro || idents().all(|ident| ident == b"auto") => Origin::Unknown,
            None => Origin::Other,
        }
    }

    fn is_vendors_type(&self, ident: &[u8]) -> bool {
        self.goal.table.get(ident).is_some_and(|row| row.kind == Kind::Type)
    }

    fn vendor_type(&self, ident: &[u8]) -> Option<Name> {
        let names = &self.context.closure;
        if self.is_vendors_type(ident) && names.own(ident).next().is_none() {
            Some(ident.into())
        } else {
            names.type_of(ident).map(Name::from)
        }
    }

    fn number(&self, expression: Expr, depth: usize) -> Number {
        if depth >= DEEPEST - 1 || expression.len() > LOOKAROUND / 2 {
            return Number::Unknown;
        }
        let mut is_cast = false;
        let types = expression.operands().filter_map(|operand| {
            let found = match operand {
                Operand::Group(inside) if inside.len() == 1 && size_of(inside.text()).is_some() => {
                    is_cast = true;
                    return Some(Number::from_type(inside.text()));
                }
                Operand::Group(inside) => self.number(inside, depth + 1),
                Operand::Literal(literal) => Number::from_literal(literal.spelling()),
                Operand::Name(name) => self.number_named(name, depth),
                Operand::Opaque => Number::Unknown,
            };
            (!std::mem::take(&mut is_cast)).then_some(found)
        });
        types.reduce(Number::with).unwrap_or(Number::Unknown)
    }

    /// The name is that of a variable, a member, a constant or a called function.
    fn number_named(&self, name: Token, depth: usize) -> Number {
        if name.is_member_access() && name.receiver().is_some_and(|owner| BUILTIN_INDICES.has(owner.spelling())) {
            return Number::from_type(b"unsigned");
        }
        match (name.spelling(), name.arguments()) {
            (function, Some(arguments)) if TYPE_KEEPING_FUNCTIONS.has(function) => {
                let each = arguments.into_iter().map(|argument| self.number(argument, depth + 1));
                return each.reduce(Number::with).unwrap_or(Number::Unknown);
            }
            (cast, Some(_)) if size_of(cast).is_some() => return Number::from_type(cast),
            _ => {}
        }
        match self.file.resolve(name) {
            Some(declared) if declared.what == Declared::Macro => {
                let body = self.source.token(declared.at).initializer();
                body.map_or(Number::Unknown, |body| self.number(body, depth + 1))
            }
            Some(declared) => Number::from_type(&declared.type_text),
            None => Number::Unknown,
        }
    }
}
