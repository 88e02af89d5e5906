//! Texture and surface references become variables in constant memory, which hold objects.
//!
//! ```cuda
//! static texture<float, 2> image;
//! void use(cudaArray_t array) { cudaBindTextureToArray(image, array); }
//! ```
//! ```hip
//! static __constant__ gpuport::texture<float, 2> image;
//! void use(hipArray_t array) { gpuportBindTextureToArray(image, array); }
//! ```

use crate::base::Vendor;
use crate::model::{Meaning, Use};
use crate::rules::common::lints::{NEEDS_SUPPORT, UNSUPPORTED_NAME};
use crate::rules::common::rename::renaming;
use crate::rules::common::{Part, Pass, Phase, Rule, Trigger, code};
use crate::syntax::{Scope, Token, TokenRange, Variable};
use crate::table::names::{REFERENCE_FUNCTIONS, REFERENCE_TYPES};
use crate::table::support::TEXTURE_REFERENCES;

pub static RULE: Rule = Rule::new(
    Phase::Names,
    &[Trigger::Identifier(&REFERENCE_TYPES, convert_type), Trigger::Name(&REFERENCE_FUNCTIONS, convert_function)],
)
.reports(&[&NEEDS_SUPPORT, &UNSUPPORTED_NAME]);

const WHAT: &str = "a texture reference";

fn convert_function<'a>(pass: &mut Pass<'a, '_>, used: Use<'a>) {
    if matches!(pass.model.meaning(used), Meaning::Vendors) {
        let mut rewrite = renaming(pass, used);
        rewrite.beyond_headers = Some(WHAT);
        pass.emit(rewrite);
    }
}

fn convert_type<'a>(pass: &mut Pass<'a, '_>, ident: Token<'a>) {
    if !ident.template_arguments().is_some_and(|arguments| is_vendors(pass, ident, arguments)) {
        return;
    }
    let goal = pass.goal;
    if goal.target == Vendor::Hip && !goal.has_helpers && goal.has_textures() {
        return;
    }
    let mut rewrite = pass.reshape(ident, WHAT);

    let is_global = (ident.scope() == Scope::Namespace || ident.in_directive()) && ident.enclosing_call().is_none();
    let first = ident.typed_variables().into_iter().next().filter(|it| !it.is_pointer);
    let is_plain = |it: &Variable| it.value.is_none() && it.lengths.is_empty() && !it.has_parameters;
    let is_variable = is_global && first.as_ref().is_some_and(is_plain);
    let is_other = first.as_ref().is_some_and(|it| it.is_alias || is_global && !is_variable);
    if is_other || is_global && ident.statement_node().is_none() {
        let message = format!("a `{}` converts only where it declares a plain variable or a parameter", ident.shown());
        rewrite.report(&UNSUPPORTED_NAME, message).help =
            "write the type out, and set the reference's fields before it is bound".into();
    } else if rewrite.require(TEXTURE_REFERENCES, WHAT) {
        let space = if is_variable { "__constant__ " } else { "" };
        let spaces = ident.statement_so_far().identifiers().filter(|ident| is_variable && ident.reads("__device__"));
        spaces.for_each(|ident| rewrite.replace_spaced(ident, ""));
        rewrite.prefix(ident.alone(), code![space, Part::Helper("gpuport::".into())]);
    }
    pass.emit(rewrite);
}

/// Graphics libraries have templates of these names too.
fn is_vendors(pass: &Pass, ident: Token, arguments: TokenRange) -> bool {
    let role = &pass.model.context.role;
    let is_defined = |it: Token| {
        matches!(it.previous().spelling(), b"struct" | b"class" | b"union" | b"enum")
            && it.template_arguments().is_none()
    };
    let is_own =
        ident.is_qualified() || ident.is_member_access() || pass.file.occurrences(ident.spelling()).any(is_defined);
    let is_shaped = !ident.reads("surface") || arguments.first().reads("void");
    !is_own && is_shaped && (role.is_in_gpu_unit || role.sees_source_sdk) && pass.file.is_live(ident)
}
