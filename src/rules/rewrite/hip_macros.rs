//! HIP has macros for launches, names and shared memory, where CUDA has syntax.
//!
//! ```hip
//! void run(float *p) { hipLaunchKernelGGL(HIP_KERNEL_NAME(step<float, 2>), 1, 32, 0, 0, p); }
//! ```
//! ```cuda
//! void run(float *p) { step<float, 2><<<1, 32, 0, 0>>>(p); }
//! ```

use crate::base::Vendor;
use crate::model::{Meaning, Use};
use crate::rules::common::lints::OF_ROWS;
use crate::rules::common::rename::rename;
use crate::rules::common::{Intent, Pass, Phase, Rewrite, Rule, Trigger};
use crate::syntax::{Call, Expr, Token, TokenKind};
use crate::table::names::SYNTAX_MACROS;

pub static RULE: Rule =
    Rule::new(Phase::Names, &[Trigger::Name(&SYNTAX_MACROS, unfold)]).to(Vendor::Cuda).reports(OF_ROWS);

const LAUNCH: &str = "hipLaunchKernelGGL";

fn unfold<'a>(pass: &mut Pass<'a, '_>, used: Use<'a>) {
    if pass.model.meaning(used) != Meaning::Vendors {
        return;
    }
    let mut rewrite = pass.rewrite(used.token, Intent::Edit);
    let unfolded = used.token.call().filter(|_| used.token.is_called()).and_then(|call| match used.name() {
        b"HIP_DYNAMIC_SHARED" => unfold_shared(&mut rewrite, call),
        _ if used.token.reads(LAUNCH) => unfold_launch(&mut rewrite, call),
        _ => unwrap(&mut rewrite, call),
    });
    if unfolded.is_some() { pass.emit(rewrite) } else { rename(pass, used) }
}

/// The result is a launch's kernel, stream and first argument, if its first five parts are written out.
fn launch_parts(call: Call<'_>) -> Option<(Expr<'_>, Expr<'_>, Option<Expr<'_>>)> {
    let parts = call.inside.split();
    let is_written =
        |part: &Expr| !part.is_empty() && !part.outer().any(|token| token.is_variadic() || token.starts_directive());
    let (leading @ [kernel, .., stream], arguments) = parts.split_first_chunk::<5>()?;
    leading.iter().all(is_written).then(|| (*kernel, *stream, arguments.first().copied()))
}

fn unfold_launch(rewrite: &mut Rewrite, call: Call) -> Option<()> {
    let (kernel, stream, first) = launch_parts(call)?;
    // Inside another macro's argument, the launch's commas would split that argument.
    let is_argument =
        call.name.bracket().is_some_and(|open| open.is_any(b"(")) || call.name.enclosing_calls().any(is_macro_name);
    rewrite.replace_bytes(call.name.span(), "");
    rewrite.replace_spaced(call.open(), &"(".repeat(usize::from(is_argument) + usize::from(!kernel.is_postfix())));
    rewrite.replace_spaced(kernel.following(), if kernel.is_postfix() { "<<<" } else { ")<<<" });
    match first {
        Some(first) => {
            rewrite.replace_spaced(stream.following(), ">>>(");
            if first.first().kind() == TokenKind::Paste {
                rewrite.replace_spaced(first.first(), "");
            }
        }
        None => rewrite.insert_before(call.close(), ">>>("),
    }
    if is_argument {
        rewrite.insert_after(call.close(), ")");
    }
    Some(())
}

fn is_macro_name(ident: Token) -> bool {
    matches!(ident.spelling(), name @ [b'A'..=b'Z', _, ..] if !name.iter().any(u8::is_ascii_lowercase))
}

/// Only the argument of `HIP_KERNEL_NAME` or `HIP_SYMBOL` remains.
fn unwrap(rewrite: &mut Rewrite, call: Call) -> Option<()> {
    let launch = call.name.enclosing_call().filter(|outer| outer.reads(LAUNCH)).and_then(Token::call);
    let is_launched = launch.and_then(launch_parts).is_some_and(|(kernel, ..)| kernel.first() == call.name);
    let may_have_commas = call.inside.has_bare_comma() || call.inside.tokens().any(Token::is_variadic);
    rewrite.replace_bytes(call.name.span(), "");
    if is_launched || !may_have_commas || call.close().next().is_any(b"<") {
        [call.open(), call.close()].into_iter().for_each(|parenthesis| rewrite.replace_bytes(parenthesis.span(), ""));
    }
    Some(())
}

fn unfold_shared(rewrite: &mut Rewrite, call: Call) -> Option<()> {
    let [element, _] = call.macro_arguments()[..] else { return None };
    rewrite.replace_bytes(call.name.span(), "extern __shared__");
    rewrite.replace_spaced(call.open(), " ");
    rewrite.replace_spaced(element.following(), " ");
    rewrite.replace_bytes(call.close().span(), if call.close().next().is_any(b";") { "[]" } else { "[];" });
    Some(())
}
