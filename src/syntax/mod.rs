//! This layer knows one file's text, and nothing of what a name means.
//!
//! The lexer finds the candidates. Views of its tokens, such as `Call`, `Head`, `Launch` and `Include`, answer for names,
//! calls and directives. For anything more, tree-sitter parses the statement or the body around a token into `Node`s.

mod arguments;
pub mod asm;
mod bodies;
mod braces;
mod call;
mod conditionals;
mod control;
pub mod copies;
mod declarations;
mod declarator;
mod directives;
mod expr;
mod form;
mod function;
mod heads;
pub mod identifiers;
mod keywords;
mod launches;
mod lexer;
mod neighbours;
mod node;
mod operands;
mod parser;
mod plain_readings;
pub mod ptx;
mod scopes;
mod sizes;
mod source;
mod statement;
#[cfg(test)]
mod tests;
mod token;
mod token_range;
mod tree;
mod variable;
mod written_type;

pub use asm::Asm;
pub use bodies::Body;
pub use braces::BracedList;
pub use call::Call;
pub use conditionals::{Branch, Chain, Conditionals, Macro, evaluate};
pub use declarations::{Declaration, Declared};
pub use directives::{Define, Directive, Include};
pub use expr::{Expr, Operand};
pub use form::{Form, Loop};
pub use function::Function;
pub use heads::Head;
pub use keywords::{is_attribute, is_keyword};
pub use launches::Launch;
pub use lexer::{Lexed, TokenKind};
pub use node::Node;
pub use scopes::Scope;
pub use sizes::{floating_bits, is_vector_type, size_of};
pub use source::{LOOKAROUND, Source, Tokens, before, integer};
pub use token::Token;
pub use token_range::TokenRange;
pub use tree::Tree;
pub use variable::Variable;
pub use written_type::WrittenType;
