//! A rewrite describes a change to the code in terms of what it means.

use super::lints::NEEDS_SUPPORT;
use super::{Code, Part, code};
use crate::base::{Finding, Lint, Vendor};
use crate::model::Model;
use crate::syntax::{Expr, Include, Launch, Token, TokenRange};
use crate::table::Row;
use crate::table::support::{Helper, SupportHeader};
use std::ops::Range;

/// The steps of a rewrite stand or fall together.
pub struct Rewrite<'a> {
    model: &'a Model<'a>,
    /// The rewrite is about this token, and is reported there.
    pub token: Token<'a>,
    pub intent: Intent<'a>,
    /// The steps use the target's own names.
    pub steps: Vec<Step<'a>>,
    pub support: Option<SupportHeader>,
    pub findings: Vec<Finding>,
    /// This is set if no macro or function of a header could do the same. It names the code that needs the rewrite.
    pub beyond_headers: Option<&'static str>,
    /// This is set if the code builds without the rewrite. It is reported where the rewrite is left out.
    pub if_left_out: Option<Box<Finding>>,
    /// This is the error to give where a header defines the token's name, and the steps are left to that.
    pub if_bridged: Option<Box<Finding>>,
}

pub enum Intent<'a> {
    /// The token names a row, and any name for that row would do in its place.
    Rename(&'a Row),
    /// The code counts on a row in another way: as a field, as a value in a test, or by a name that both vendors have.
    Use(&'a Row),
    /// The token is the name of a vendor's header.
    Include(&'a Row),
    /// The token is the first that needs the runtime. `is_implicit` says that only the GPU compiler brings that.
    Runtime { is_implicit: bool },
    /// The token is a prefix that a macro pastes into the names of these rows.
    PastePrefix(&'a [String]),
    /// The token is pasted after such a prefix, and the target's prefix alone doesn't give the counterpart.
    PasteRest,
    /// The project declares the token and the row's counterpart too, so a macro for the row would merge the two.
    Own(&'a Row),
    /// The token starts a condition that comes out wrong if the source vendor's macros are defined for the target.
    Shield,
    /// The code needs CUDA's types in place of HIP's, or the conversions that come with those.
    Types,
    /// A flag of the target's compiler would do in place of the steps.
    Flag,
    /// Only a one-way port takes the steps. For code that serves both vendors, the build does the same.
    OneWay,
    /// The steps say it all.
    Edit,
}

/// No step reprints code that it doesn't change, so rewrites nest.
pub enum Step<'a> {
    Replace(Range<usize>, Code),
    /// The text goes at an offset, outside whatever wraps the code on either side.
    Insert(usize, Code),
    /// The first text goes before the code, and the second goes after it.
    Wrap(TokenRange<'a>, Code, Code),
    /// Some statements become a block, with this text before it.
    Block(TokenRange<'a>, Helper),
    /// A statement comes first in the block that this brace opens.
    FirstStatement(Token<'a>, Helper),
    /// Only this vendor compiles the code.
    KeepFor(Vendor, TokenRange<'a>),
    /// Only the device pass compiles the code.
    OnDevice(TokenRange<'a>),
    /// HIP runs these lines in place of an `asm` statement.
    Substitute(TokenRange<'a>, Vec<String>),
    /// The launch is written as hipcc takes it.
    Launch(Launch<'a>),
    /// The support header takes the place of an include.
    IncludeSupport(Include<'a>),
    /// The support header comes before every other include.
    SupportFirst,
    /// An earlier line includes the same.
    RemoveInclude(Include<'a>),
    IncludeAfter(Include<'a>, &'a str),
    DefineBefore(Include<'a>, &'a str),
    /// A header comes first in the file, ahead of the rewrite's token.
    IncludeFirst(&'a str),
}

impl<'a> Rewrite<'a> {
    pub(super) fn new(model: &'a Model<'a>, token: Token<'a>, intent: Intent<'a>) -> Rewrite<'a> {
        let (steps, support, findings, beyond_headers, if_left_out, if_bridged) = Default::default();
        Rewrite { model, token, intent, steps, support, findings, beyond_headers, if_left_out, if_bridged }
    }

    pub fn with(mut self, step: Step<'a>) -> Rewrite<'a> {
        self.steps.push(step);
        self
    }

    pub fn replace_bytes(&mut self, span: Range<usize>, text: impl Into<Code>) {
        self.steps.push(Step::Replace(span, text.into()));
    }

    pub fn replace(&mut self, token: Token, text: impl Into<Code>) {
        self.replace_bytes(token.span(), text);
    }

    /// A space after the token goes with it, if a space or a parenthesis stands before it.
    pub fn remove(&mut self, token: Token) {
        let (bytes, mut span) = (self.model.source.text, token.span());
        let follows_space = bytes[..span.start].last().is_none_or(|byte| b" (".contains(byte));
        span.end += usize::from(follows_space && bytes.get(span.end) == Some(&b' '));
        self.replace_bytes(span, "");
    }

    /// A space before the code goes with it.
    pub fn remove_last(&mut self, code: TokenRange) {
        let Range { start, end } = code.span();
        self.replace_bytes(start - usize::from(self.model.source.text[..start].ends_with(b" "))..end, "");
    }

    /// The token becomes a row's counterpart, which may be nothing.
    pub fn rename(&mut self, token: Token, to: &str) {
        if to.is_empty() { self.remove(token) } else { self.replace(token, Part::counterpart(to)) }
    }

    pub fn call(&mut self, helper: Helper, argument: TokenRange<'a>) {
        self.wrap(argument, code![helper, "("], ")");
    }

    /// The text replaces the token, and also a single space that separates it from the next token on its line.
    pub fn replace_spaced(&mut self, token: Token, text: &str) {
        let mut span = token.span();
        span.end += usize::from(&self.model.source.text[span.end..token.next().span().start] == b" ");
        self.replace_bytes(span, text);
    }

    pub fn insert_before(&mut self, token: Token, text: impl Into<Code>) {
        self.steps.push(Step::Insert(token.span().start, text.into()));
    }

    pub fn insert_after(&mut self, token: Token, text: impl Into<Code>) {
        self.steps.push(Step::Insert(token.span().end, text.into()));
    }

    pub fn wrap(&mut self, code: TokenRange<'a>, before: impl Into<Code>, after: impl Into<Code>) {
        self.steps.push(Step::Wrap(code.with_typename(), before.into(), after.into()));
    }

    pub fn prefix(&mut self, code: TokenRange<'a>, text: impl Into<Code>) {
        self.wrap(code, text, "");
    }

    /// A value that already has the cast stays as it is.
    pub fn cast(&mut self, value: Expr<'a>, to: &str) {
        let written = value.cast_type().map(TokenRange::squeezed);
        let converted = written.as_ref().and_then(|name| self.model.goal.table.get(name)?.to.as_deref());
        if value.is_empty() || converted == Some(to) || written.as_deref() == Some(to.replace(' ', "").as_bytes()) {
            return;
        }
        let (open, close) = if value.takes_bare_cast() { (")", "") } else { (")(", ")") };
        self.wrap(*value, code!["(", Part::Api(to.into()), open], close);
    }

    /// This asks for a support header. Without helpers, it reports that `what` needs the header and returns false.
    pub fn require(&mut self, header: SupportHeader, what: impl std::fmt::Display) -> bool {
        let goal = self.model.goal;
        if goal.has_helpers {
            self.support = Some(header);
        } else {
            self.report(
                &NEEDS_SUPPORT,
                format!("{what} needs the support header {}.h in {}", header.name(), goal.target),
            );
        }
        goal.has_helpers
    }

    pub fn report(&mut self, lint: &'static Lint, message: String) -> &mut Finding {
        self.findings.push(self.model.finding(lint, self.token.alone(), message));
        self.findings.last_mut().expect("one was just added")
    }
}
