//! One vendor's runtime declares some global names that the other's leaves to the project.

use crate::base::{Concern, Lint, Severity, Vendor};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Declared, Token, size_of};
use crate::table::names::{FREE_NAMES, FREE_OVERLOADS, OVERLOADED_BY_CUDA};

pub static RULE: Rule = Rule::new(
    Phase::Check,
    &[
        Trigger::SourceIdentifier(|source| FREE_NAMES.of(source), check_name),
        Trigger::Identifier(&OVERLOADED_BY_CUDA, check_overload),
    ],
)
.reports(&[&TAKEN_NAME]);

static TAKEN_NAME: Lint = Lint {
    name: "taken-name",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "rename it, put it in a namespace, or leave it out under a test of the vendor's macro",
    explanation: "The project declares a global name, or an overload, that the target's runtime declares too.",
    example: Some((Vendor::Cuda, "#include <hip/hip_runtime.h>\n__device__ int ballot;")),
};

fn global_declaration(pass: &Pass, name: Token) -> Option<Declared> {
    let (file, role) = (pass.file, pass.model.context.role);
    let declared = file
        .source
        .declaration_at(name.at)
        .filter(|it| it.local_scope.is_none() && it.owner.is_none() && !it.is_member)?;
    (role.is_in_gpu_unit && file.is_unconditional(name)).then_some(declared.what)
}

fn check_name(pass: &mut Pass, name: Token) {
    // A typedef may say the same again, and the project's functions win over HIP's.
    let clashes = match global_declaration(pass, name) {
        None | Some(Declared::Macro | Declared::Typedef) => false,
        Some(Declared::Function { .. }) => {
            let takes_numbers = || {
                name.first_argument()
                    .is_some_and(|it| it.identifiers().any(|ident| size_of(ident.spelling()).is_some()))
            };
            pass.goal.target == Vendor::Cuda
                && takes_numbers()
                && !name.is_in_template()
                && pass.model.space(name).device
        }
        Some(_) => true,
    };
    if clashes {
        report(pass, name);
    }
}

fn check_overload(pass: &mut Pass, name: Token) {
    let Some(first) = name.first_argument().filter(|_| pass.goal.target == Vendor::Cuda) else { return };
    let idents = first.identifiers().filter(|ident| size_of(ident.spelling()).is_some()).map(Token::shown);
    let signature = format!("{}({})", name.shown(), Vec::from_iter(idents).join(" "));
    if FREE_OVERLOADS.has(signature.as_bytes())
        && matches!(global_declaration(pass, name), Some(Declared::Function { .. }))
    {
        report(pass, name);
    }
}

fn report(pass: &mut Pass, name: Token) {
    pass.report(&TAKEN_NAME, name, format!("{}'s runtime declares this `{}` too", pass.goal.target, name.shown()));
}
