//! A node's form says what kind of statement or expression it is, and gives its parts by what they are.

use super::{Node, Token, TokenRange};

/// A project's own function may be named like these, and do anything.
const CASTS: [&str; 5] = ["static_cast", "reinterpret_cast", "const_cast", "dynamic_cast", "gpuport_cast"];

#[derive(Clone, Copy)]
pub struct Loop<'a> {
    pub start: Option<Node<'a>>,
    pub test: Option<Node<'a>>,
    pub step: Option<Node<'a>>,
    pub body: Node<'a>,
}

pub enum Form<'a> {
    /// The token is the last part of a name, less any template arguments.
    Name(Token<'a>),
    Literal(Token<'a>),
    Assembly,
    Member {
        owner: Node<'a>,
        name: Token<'a>,
    },
    Subscript {
        array: Node<'a>,
        index: Node<'a>,
    },
    /// `name` is that of the function, or of a method of `receiver`.
    Call {
        name: Option<Token<'a>>,
        receiver: Option<Node<'a>>,
        arguments: Vec<Node<'a>>,
    },
    Cast {
        to: TokenRange<'a>,
        value: Node<'a>,
    },
    /// A prefix or postfix increment is unary too.
    Unary {
        operator: &'static str,
        operand: Node<'a>,
    },
    /// The comma is a binary operator too.
    Binary {
        operator: &'static str,
        left: Node<'a>,
        right: Node<'a>,
    },
    Assignment {
        operator: &'static str,
        left: Node<'a>,
        right: Node<'a>,
    },
    /// A declared name gets its first value, which may be a list.
    Initialization {
        name: Token<'a>,
        value: Node<'a>,
    },
    /// A list is in braces, or in the parentheses of a constructor.
    List,
    /// The node is an `if` statement, or `test ? then : otherwise`.
    If {
        test: Node<'a>,
        then: Node<'a>,
        otherwise: Option<Node<'a>>,
    },
    Switch {
        test: Node<'a>,
        body: Node<'a>,
    },
    Loop(Loop<'a>),
    Block,
    /// The node is a `case` or `default`, with its statements.
    Case,
    Declaration,
    Return(Option<Node<'a>>),
    Break,
    Continue,
    /// The node is a `goto`, or a statement with a label.
    Goto,
    Lambda,
    Other,
}

impl<'a> Node<'a> {
    pub fn form(self) -> Form<'a> {
        self.known_form().unwrap_or(Form::Other)
    }

    fn known_form(self) -> Option<Form<'a>> {
        let (operator, field) = (self.data().operator, |name: &str| self.field(name));
        Some(match self.data().kind {
            "identifier" if super::asm::KEYWORDS.has(self.tokens().first().spelling()) => Form::Assembly,
            // The `name` field of a node is a part of that node, and no use of its own.
            "identifier" | "qualified_identifier" | "template_function" if self.data().field != "name" => {
                Form::Name(self.identifier()?)
            }
            "this" => Form::Name(self.identifier()?),
            "number_literal" => Form::Literal(self.tokens().last()),
            "char_literal" | "string_literal" | "true" | "false" => Form::Literal(self.tokens().first()),
            "field_expression" => Form::Member { owner: field("argument")?, name: field("field")?.last_name()? },
            "subscript_expression" => Form::Subscript { array: field("argument")?, index: field("indices")?.inner() },
            "call_expression" => self.call()?,
            "cast_expression" => Form::Cast { to: field("type")?.tokens(), value: field("value")? },
            "unary_expression" | "pointer_expression" | "update_expression" => {
                Form::Unary { operator, operand: field("argument")? }
            }
            "binary_expression" => Form::Binary { operator, left: field("left")?, right: field("right")? },
            "comma_expression" => Form::Binary { operator: ",", left: field("left")?, right: field("right")? },
            "assignment_expression" => Form::Assignment { operator, left: field("left")?, right: field("right")? },
            "init_declarator" => Form::Initialization { name: self.declared_name()?, value: field("value")? },
            "initializer_list" | "argument_list" => Form::List,
            "if_statement" | "conditional_expression" => Form::If {
                test: field("condition")?.inner(),
                then: field("consequence")?,
                otherwise: field("alternative")
                    .and_then(|it| it.children().last().filter(|_| it.data().kind == "else_clause").or(Some(it))),
            },
            "switch_statement" => Form::Switch { test: field("condition")?.inner(), body: field("body")? },
            "while_statement" | "do_statement" | "for_statement" | "for_range_loop" => Form::Loop(Loop {
                start: field("initializer"),
                test: field("condition").map(Node::inner),
                step: field("update"),
                body: field("body")?,
            }),
            "compound_statement" => Form::Block,
            "case_statement" => Form::Case,
            "declaration" => Form::Declaration,
            "return_statement" => Form::Return(self.children().next()),
            "break_statement" => Form::Break,
            "continue_statement" => Form::Continue,
            "goto_statement" | "labeled_statement" => Form::Goto,
            "lambda_expression" => Form::Lambda,
            _ => return None,
        })
    }

    /// The result is the `get` of `get`, `get<0>` or `template get<0>`.
    fn last_name(self) -> Option<Token<'a>> {
        self.tokens().identifiers().find(|ident| !ident.reads("template"))
    }

    fn call(self) -> Option<Form<'a>> {
        let (callee, arguments) = (self.field("function")?, Vec::from_iter(self.field("arguments")?.children()));
        let (name, receiver) = match callee.inner().form() {
            Form::Name(name) => (Some(name), None),
            Form::Member { owner, name } => (Some(name), Some(owner)),
            _ => (None, None),
        };
        let to = match name {
            Some(name) if CASTS.iter().any(|cast| name.reads(cast)) => name.template_arguments(),
            _ => Some(callee.tokens()).filter(|_| callee.data().kind == "primitive_type"),
        };
        Some(match (to, &arguments[..]) {
            (Some(to), &[value]) => Form::Cast { to, value },
            _ => Form::Call { name, receiver, arguments },
        })
    }
}
