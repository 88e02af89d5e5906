//! This rule reports code that counts on the number behind a constant, where the counterpart has another number.

use crate::base::{Concern, Lint, Severity};
use crate::model::{Meaning, Use};
use crate::rules::common::{MOST_USES, Pass, Phase, Rule, Trigger};
use crate::syntax::{Expr, Form, Loop, Node, Token, TokenRange};
use crate::table::names::{LAUNCH_LIST_ENDS, LAUNCH_LIST_STARTS, STATUS_TYPES};
use crate::table::{Kind, Row};

pub static RULE: Rule = Rule::new(
    Phase::Check,
    &[
        Trigger::Row(&[Kind::Constant], check_constant),
        Trigger::Row(&[Kind::Type], check_type),
        Trigger::Row(&[Kind::Function], check_arguments),
    ],
)
.reports(&[&CONSTANT_VALUE]);

static CONSTANT_VALUE: Lint = Lint {
    name: "constant-value",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "compare with the constants by name, or choose among them with `?:` or a switch",
    explanation: "The vendors number some constants differently: `CUBLAS_OP_T` is 1, and `HIPBLAS_OP_T` is 112. This code \
        counts on the number, in a cast, a truth test, an index or a sum. It is a warning where the number is only \
        printed. `gpuport explain NAME` gives both values.",
    example: Some((
        crate::base::Vendor::Hip,
        "#include <cublas_v2.h>\ncublasOperation_t way(bool flips) { return (cublasOperation_t)flips; }",
    )),
};

/// An enum whose values below this are renumbered is one that people index by, and cast counts and flags to.
const SMALL: i64 = 4;

fn report(pass: &mut Pass, token: Token, name: &str, how: &str, changes_result: bool) {
    let message = format!("`{name}` is numbered otherwise in {}, and {how}", pass.goal.target);
    let finding = pass.report(&CONSTANT_VALUE, token, message);
    finding.severity = if changes_result { Severity::Error } else { Severity::Warning };
}

/// `differs` tells whether a number means something else in the counterpart.
fn check_use(pass: &mut Pass, name: Token, row: &Row, differs: &dyn Fn(i64) -> bool) {
    let is_passed_on =
        name.is_whole_argument() && !name.enclosing_call().is_some_and(|it| it.spelling().ends_with(b"printf"));
    let Some(mut value) = (!is_passed_on).then(|| name.expression()).flatten() else { return };
    let is_integer = |to: TokenRange| matches!(to.last().spelling(), b"int" | b"unsigned" | b"size_t");
    let cast = value.user().and_then(|user| if value.is_argument() { user.parent() } else { Some(user) });
    value = cast.filter(|it| matches!(it.form(), Form::Cast { to, .. } if is_integer(to))).unwrap_or(value);
    let is_ordinal = row.kind == Kind::Constant || (0..SMALL).any(differs);
    let is_counted = is_ordinal && !STATUS_TYPES.has(&row.name);
    let number = |other: Node| other.integer().or((other.tokens().squeezed() == b"{}").then_some(0));
    let (how, changes_result) = match (value.user().map(Node::form), value.operation()) {
        (_, Some(("!" | "&&" | "||", _))) if differs(0) => ("this tests it for zero", true),
        (Some(Form::If { test, .. } | Form::Loop(Loop { test: Some(test), .. })), _)
            if test.contains(value) && differs(0) =>
        {
            ("this tests it for zero", true)
        }
        (Some(Form::Initialization { value: other, .. }), _) | (_, Some(("==" | "!=" | "=", Some(other))))
            if number(other).is_some_and(differs) =>
        {
            ("this pairs it with a number", true)
        }
        (Some(Form::Subscript { index, .. }), _) if index.contains(value) && is_ordinal => ("this indexes by it", true),
        _ if value.is_printed() && is_counted => ("this prints its number", false),
        (_, Some(("+" | "-" | "/" | "%" | "++" | "--" | "+=" | "-=", _) | ("*", Some(_)))) if is_counted => {
            ("this computes with it", true)
        }
        (_, Some(("<" | ">" | "<=" | ">=", Some(other)))) if other.integer().is_some() && is_counted => {
            ("this computes with it", true)
        }
        _ => return,
    };
    report(pass, name, &row.name, how, changes_result);
}

fn check_constant(pass: &mut Pass, used @ Use { token, row }: Use) {
    if let Some((own, other)) = row.values.filter(|(own, other)| own != other)
        && pass.model.meaning(used) == Meaning::Vendors
    {
        // Whether it is zero differs only if one of the two is.
        check_use(pass, token, row, &|number| number != 0 || own == 0 || other == 0);
    }
    let list = token.bracket().filter(|open| open.is_any(b"{") && LAUNCH_LIST_STARTS.has(used.name()));
    if let Some(list) = list
        .and_then(Token::contents)
        .filter(|list| !list.identifiers().any(|ident| LAUNCH_LIST_ENDS.has(ident.spelling())))
    {
        let message = format!("{} ends this list with another value", pass.goal.target);
        let help = format!("end it with {}", LAUNCH_LIST_ENDS.spellings[usize::from(row.name.starts_with('H'))]);
        pass.report(&CONSTANT_VALUE, list.last(), message).help = help;
    }
}

fn check_type(pass: &mut Pass, used @ Use { token, row }: Use) {
    if row.renumbered.is_empty() || pass.model.meaning(used) != Meaning::Vendors {
        return;
    }
    let differs = |number: i64| row.renumbered.contains(&number);
    // A cast's type has a bracket after it, so any other use needs no parse.
    let node = token.next().is_any(b"(){>").then(|| token.expression().or(token.node())).flatten();
    if let Some(value) = node.and_then(Node::cast_value).map(|it| Expr(it.tokens())) {
        match pass.file.constant(value) {
            Some(number) if differs(number) => report(pass, token, &row.name, "this makes one from a number", true),
            None if (0..SMALL).any(differs) && !STATUS_TYPES.has(&row.name) && !has_enum(pass, value) => {
                report(pass, token, &row.name, "this makes one from a number", true);
            }
            _ => {}
        }
    }
    let file = pass.file;
    for variable in
        token.typed_variables().into_iter().filter(|it| !it.is_indirect() && !it.is_alias && !it.name.is_called())
    {
        let is_it = |other: &Token| {
            !other.is_member_access() && file.resolve(*other).is_some_and(|found| found.at == variable.name.at)
        };
        let later = file.later_occurrences(variable.name).take(MOST_USES).filter(is_it);
        for value in [variable.name].into_iter().filter(|name| name.is_assigned()).chain(later) {
            check_use(pass, value, row, &differs);
        }
    }
}

/// This holds if a value is one of the vendor's constants already, or a variable of one of its enums.
fn has_enum(pass: &Pass, value: Expr) -> bool {
    pass.file.uses_in(*value).any(|used| used.row.kind == Kind::Constant)
        || pass
            .model
            .leading_type(value)
            .is_some_and(|of| pass.goal.table.get(of.last_identifier()).is_some_and(|row| !row.renumbered.is_empty()))
}

/// C passes a number for an enum with no cast.
fn check_arguments(pass: &mut Pass, Use { token, row }: Use) {
    let is_c = pass.model.context.role.is_compiled_as_c;
    let Some((signature, arguments)) = is_c.then(|| row.signatures().next().zip(token.arguments())).flatten() else {
        return;
    };
    for (parameter, argument) in signature.parameters.iter().zip(arguments) {
        let r#type = pass.goal.table.get(parameter.r#type.trim_start_matches("const ").as_bytes());
        if let Some(r#type) =
            r#type.filter(|of| pass.file.constant(argument).is_some_and(|number| of.renumbered.contains(&number)))
        {
            report(pass, argument.first(), &r#type.name, "this passes a number for one", true);
        }
    }
}
