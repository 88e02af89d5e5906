//! The code that a rewrite adds is made of parts that say what they are. Only the output mode spells them.

use crate::syntax::{Token, TokenRange};
use crate::table::support::Helper;

#[derive(Clone)]
pub enum Part {
    /// This is C++ that both vendors read alike, or a copy of the project's own code.
    Text(String),
    /// This is a name, a type or an expression of the target's API, as the table gives it.
    Api(String),
    /// This is a name that a support header defines for both vendors.
    Helper(String),
}

#[derive(Clone)]
pub struct Code(pub Vec<Part>);

/// This joins text, tokens, helpers and parts into one `Code`.
macro_rules! code {
    ($($part:expr),*) => { $crate::rules::common::Code(vec![$($part.into()),*]) };
}
pub(crate) use code;

impl Part {
    /// A row's counterpart is either the target's own name or a helper.
    pub fn counterpart(to: &str) -> Part {
        let is_helper = to.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("gpuport"));
        if is_helper { Part::Helper(to.into()) } else { Part::Api(to.into()) }
    }
}

macro_rules! parts {
    ($($from:ty => $convert:expr,)*) => {$(
        impl From<$from> for Part {
            fn from(value: $from) -> Part {
                $convert(value)
            }
        }
    )*};
}

parts! {
    String => Part::Text,
    &str => |text: &str| Part::Text(text.into()),
    Helper => |helper: Helper| Part::Helper(helper.name.into()),
    Token<'_> => |token: Token| Part::Text(token.shown().into()),
    TokenRange<'_> => |code: TokenRange| Part::Text(String::from_utf8_lossy(code.text()).into()),
}

impl<T: Into<Part>> From<T> for Code {
    fn from(part: T) -> Code {
        Code(vec![part.into()])
    }
}
