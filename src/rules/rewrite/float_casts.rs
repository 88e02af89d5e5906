//! A floating-point value that becomes an integer may not fit.
//!
//! NVIDIA's GPUs make 32 bits of it, and cut those for a narrower type. They turn a NaN into the least 64-bit integer,
//! and a double's NaN into the least 32-bit one. A flag of the compiler gives their result only for floats and 32 bits.
//!
//! ```cuda
//! __device__ unsigned char shade(float light) { return light * 255; }
//! ```
//! ```hip
//! __device__ unsigned char shade(float light) { return gpuport_cast<unsigned char>(light * 255); }
//! ```

use crate::base::{Concern, Lint, Severity, Vendor};
use crate::model::{Interval, Model, Scalar, Truncations, key};
use crate::rules::common::{Pass, Phase, Rule, Trigger, code, is_cuda_device_code};
use crate::syntax::{Body, Expr, Form, Node, Token, TokenRange, WrittenType, size_of};
use crate::table::support::{CASTS, Helper};
use std::cell::LazyCell;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Role(|role| role.has_device_routines, convert_all)])
    .to(Vendor::Hip)
    .reports(&[&FLOAT_CAST]);

const CAST: Helper = CASTS.helper("gpuport_cast");

static FLOAT_CAST: Lint = Lint {
    name: "float-cast",
    severity: Severity::Error,
    concern: Concern::Conversion,
    help: "write the assignment out, as in `a = a + x`, and convert again",
    explanation: "A floating-point value becomes an integer that it may not fit, and the vendors' GPUs then give different \
        numbers. gpuport mends that, but can't in a compound assignment whose left side has effects of its own.",
    example: Some((Vendor::Hip, "__device__ void add(short *sums, float x) { *sums++ += x; }")),
};

const WHAT: &str = "a floating-point value that may not fit its integer";

struct Conversion<'a> {
    value: Node<'a>,
    to: Scalar<'a>,
    /// This is the cast or the compound assignment, if the conversion is one.
    whole: Option<Node<'a>>,
}

fn convert_all<'a>(pass: &mut Pass<'a, '_>) {
    let (model, file) = (pass.model, pass.file);
    if !model.context.role.has_device_routines {
        return;
    }
    let has_odd_integers =
        LazyCell::new(|| file.source.identifiers().any(|(at, _)| names_odd_integer(file.source.token(at))));
    let mut truncations = Truncations::new(model);
    for body in file.bodies().filter(|body| runs_on_gpu(model, body)) {
        let differs =
            |conversion: &Conversion<'a>| match (conversion.to, LazyCell::new(|| model.scalar_of(conversion.value))) {
                (Scalar::Integer { bits: 32, .. }, from) => *from == Scalar::Floating { bits: 64 },
                (Scalar::Integer { .. }, from) => matches!(*from, Scalar::Floating { .. }),
                (Scalar::Parameter(name), from) => {
                    matches!(*from, Scalar::Floating { .. })
                        && is_given_integer(model, body, name, &|| *has_odd_integers)
                }
                _ => false,
            };
        let found_in =
            |code: Node<'a>| code.descendants().flat_map(|node| conversions_at(model, node, body)).filter(differs);
        // One statement is quicker to parse, but only the whole body shows what fits.
        let is_confirmed = |token: &Token<'a>| token.whole_statement().is_none_or(|it| found_in(it).next().is_some());
        let root = truncations.candidates_in(body).into_iter().find(is_confirmed).and_then(|it| file.root_at(it));
        for conversion in root.into_iter().flat_map(found_in) {
            if !fits(model, &conversion) && is_cuda_device_code(model, conversion.value.tokens().first()) {
                convert(pass, conversion);
            }
        }
    }
}

/// This holds if an identifier names an integer of 8 or 16 bits, where a template may get it.
fn names_odd_integer(ident: Token) -> bool {
    let is_odd = matches!(size_of(ident.spelling()), Some(1 | 2))
        && !ident.spelling().ends_with(b"half")
        && !ident.reads("bool");
    is_odd && (ident.previous().reads("unsigned") || !ident.reads("char") || ident.is_template_argument())
}

/// This holds if the file may make a template's parameter an integer. A cast to a class is never touched otherwise.
fn is_given_integer<'a>(model: &Model<'a>, body: &Body, parameter: &[u8], has_odd_integers: &dyn Fn() -> bool) -> bool {
    let parameters =
        model.source.token(body.head.start).template_arguments().map(TokenRange::split).unwrap_or_default();
    let position = parameters.iter().position(|it| it.identifiers().any(|ident| ident.spelling() == parameter));
    let uses = body.name.into_iter().flat_map(|at| model.file.occurrences(model.source.spelling(at)));
    let mut given = uses.filter_map(|name| name.template_arguments()?.split().get(position?).copied()).peekable();
    let is_integer = |argument: Expr<'a>| match model.scalar_written(&WrittenType::of_cast(*argument), argument.first())
    {
        Scalar::Integer { .. } => true,
        other => matches!(other, Scalar::Parameter(_)) && has_odd_integers(),
    };
    if given.peek().is_some() { given.any(is_integer) } else { has_odd_integers() }
}

fn runs_on_gpu(model: &Model, body: &Body) -> bool {
    let calls = model.context.calls;
    calls.at(model.context.file, body.code.start).is_some_and(|routine| calls.routines[routine].has_device_code())
}

fn conversions_at<'a>(model: &Model<'a>, node: Node<'a>, body: &Body) -> Vec<Conversion<'a>> {
    let declared = |name: Token<'a>| model.scalar_written(&name.written_type(), name);
    let implicit = |value, to| Conversion { value, to, whole: None };
    match node.form() {
        Form::Cast { to, .. } if node.tokens().first().reads(CAST.name) || to.last().is_any(b"&") => Vec::new(),
        Form::Cast { to, value } => {
            vec![Conversion {
                value,
                to: model.scalar_written(&WrittenType::of_cast(to), to.first()),
                whole: Some(node),
            }]
        }
        Form::Assignment { operator: operator @ ("=" | "+=" | "-=" | "*=" | "/="), left, right } => {
            vec![Conversion { value: right, to: model.scalar_of(left), whole: (operator != "=").then_some(node) }]
        }
        Form::Initialization { name, value } if matches!(value.form(), Form::List) => {
            let element = model.element_written(&name.written_type(), name);
            value.children().map(|value| implicit(value, element)).collect()
        }
        Form::Initialization { name, value } => vec![implicit(value, declared(name))],
        Form::Return(Some(value)) if !node.ancestors().any(|it| matches!(it.form(), Form::Lambda)) => Vec::from_iter(
            body.name.filter(|_| !body.is_macro).map(|at| implicit(value, declared(model.source.token(at)))),
        ),
        Form::Call { name: Some(name), arguments, receiver: None } => {
            let (ident, made) = (name.spelling(), name.spelling().strip_prefix(b"make_"));
            match (model.scalar_named(made.unwrap_or(ident), name), &arguments[..]) {
                (Some(to), &[value]) if made.is_none() => vec![Conversion { value, to, whole: Some(node) }],
                (Some(to), _) => arguments.into_iter().map(|value| implicit(value, to)).collect(),
                (None, _) => {
                    let is_alone = model.context.closure.routines(key(ident)).count() == 1;
                    let function = model
                        .file
                        .resolve(name)
                        .map(|it| model.source.token(it.at))
                        .filter(|it| is_alone && !it.in_directive());
                    let names = function.and_then(Token::arguments).unwrap_or_default().into_iter().map(|it| it.last());
                    let types = names
                        .map(declared)
                        .map(|to| if matches!(to, Scalar::Parameter(_)) { Scalar::Unknown } else { to });
                    arguments.into_iter().zip(types).map(|(value, to)| implicit(value, to)).collect()
                }
            }
        }
        _ => Vec::new(),
    }
}

/// The wider types differ only at a NaN.
fn fits<'a>(model: &Model<'a>, conversion: &Conversion<'a>) -> bool {
    let is_compound = conversion.whole.is_some_and(|it| matches!(it.form(), Form::Assignment { .. }));
    model.range_of(conversion.value).is_some_and(|range| match conversion.to {
        Scalar::Integer { bits: 32.., .. } => true,
        to => {
            !is_compound
                && Interval::new(range.low.trunc(), range.high.trunc())
                    .is_within(Interval::of_type(to).unwrap_or(Interval::new(0, 127)))
        }
    })
}

fn convert<'a>(pass: &mut Pass<'a, '_>, Conversion { value, to, whole }: Conversion<'a>) {
    let code = value.tokens();
    let mut rewrite = pass.reshape(code.first(), WHAT);
    let cast = |after: &str| code![CAST, format!("<{}>{after}", spelled(to))];
    match whole.map(|whole| (whole.tokens(), whole.form())) {
        _ if !rewrite.require(CASTS, WHAT) => {}
        None if value.inner() != value => rewrite.prefix(code, cast("")),
        None => rewrite.wrap(code, cast("("), ")"),
        Some((_, Form::Assignment { operator, left, .. })) => {
            let text = str::from_utf8(left.tokens().text()).ok().filter(|text| !text.contains('\n'));
            let Some(text) = text.filter(|_| left.is_pure()) else {
                pass.report(&FLOAT_CAST, code.first(), "this value may not fit the integer that it changes".into());
                return;
            };
            rewrite.remove(left.tokens().following());
            let is_term = !matches!(value.form(), Form::Binary { .. } | Form::If { .. } | Form::Assignment { .. });
            let (open, close) = if is_term { ("", ")") } else { ("(", "))") };
            rewrite.wrap(code, cast(&format!("({text} {} {open}", &operator[..1])), close);
        }
        Some((all, Form::Cast { .. })) if all.first().reads("static_cast") => rewrite.replace(all.first(), CAST),
        // The cast is written `(type)value`.
        Some((all, Form::Cast { to, .. })) if all.first().is_any(b"(") => {
            rewrite.replace(all.first(), code![CAST, "<"]);
            rewrite.replace_bytes(to.following().span().start..code.span().start, ">");
            if value.inner() == value {
                rewrite.wrap(code, "(", ")");
            }
        }
        // The cast is written `type(value)` or `(type)(value)`.
        Some((all, _)) => {
            let r#type = whole.and_then(|call| call.children().next()).map_or(all, Node::tokens);
            if r#type.first().is_any(b"(") {
                rewrite.replace(r#type.first(), code![CAST, "<"]);
                rewrite.replace(r#type.last(), ">");
            } else {
                rewrite.wrap(r#type, code![CAST, "<"], ">");
            }
        }
    }
    pass.emit(rewrite);
}

fn spelled(scalar: Scalar) -> String {
    match scalar {
        Scalar::Integer { bits: 8, is_signed: true } => "signed char".into(),
        Scalar::Integer { bits: 32, is_signed: false } => "unsigned".into(),
        Scalar::Integer { bits, is_signed } => {
            let name = ["char", "short", "int", "long long"][bits.ilog2() as usize - 3];
            format!("{}{name}", if is_signed { "" } else { "unsigned " })
        }
        Scalar::Parameter(name) => String::from_utf8_lossy(name).into(),
        _ => unreachable!("only integers and parameters are converted"),
    }
}
