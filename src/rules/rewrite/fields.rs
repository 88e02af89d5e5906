//! This rule converts the fields of the vendor's structs. A field of any other type keeps its name.
//!
//! ```cuda
//! bool is_recent(const cudaDeviceProp &device) { return device.major >= 8; }
//! ```
//! ```hip
//! bool is_recent(const hipDeviceProp_t &device) { return gpuportMajor(&device) >= 8; }
//! ```

use crate::base::{Concern, Finding, Lint, Severity, Vendor};
use crate::model::project::Fact;
use crate::model::{Origin, Use, Warp};
use crate::rules::common::lints::UNSUPPORTED_NAME;
use crate::rules::common::rename::{counterpart, remark};
use crate::rules::common::{Intent, Part, Pass, Phase, Rewrite, Rule, Trigger, code};
use crate::syntax::{Node, Token, TokenKind};
use crate::table::names::CAPABILITY_FIELDS;
use crate::table::{Adapter, Kind, Row};

// `warpSize` is a keyword too.
pub static RULE: Rule = Rule::new(Phase::Names, &[Trigger::Row(&[Kind::Field, Kind::Keyword], convert)])
    .reports(&[&COMPUTE_CAPABILITY, &UNKNOWN_RECEIVER, &UNSUPPORTED_NAME])
    .needs(&[&WARPS_IN_TREE]);

/// Kernels of some file of the tree may count on warps of 32 lanes.
static WARPS_IN_TREE: Fact<()> = Fact::derived(|project, files| {
    let uses_warps = project.roles.iter().any(|role| role.uses_warps && !role.has_wavefront_width);
    vec![uses_warps || !project.is_whole; files.len()]
});

static COMPUTE_CAPABILITY: Lint = Lint {
    name: "compute-capability",
    severity: Severity::Note,
    concern: Concern::Conversion,
    help: "check that the code chosen here suits the target, or test for the feature itself",
    explanation: "`major` and `minor` number each vendor's own instruction sets. In HIP, gpuport has them read 9.0, to agree \
        with the kernels' tests of `__CUDA_ARCH__`. With no support headers, and on the way to CUDA, this is a warning.",
    example: Some((Vendor::Hip, "bool has_tf32(const cudaDeviceProp &device) { return device.major >= 8; }")),
};

static UNKNOWN_RECEIVER: Lint = Lint {
    name: "unknown-receiver",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "if this is the vendor's struct, convert the field by hand: `gpuport explain` names its counterpart",
    explanation: "A field is spelled like one of the vendor's that doesn't carry over, and gpuport found no declaration \
        that tells the type before the dot. For `warpSize`, which would compile and read 64, it is an error.",
    example: Some((Vendor::Cuda, "const char *arch() { return outside::properties().gcnArchName; }")),
};

fn convert<'a>(pass: &mut Pass<'a, '_>, Use { token: field, row }: Use<'a>) {
    let is_warp_size = field.reads("warpSize");
    if row.kind != Kind::Field && !is_warp_size || !field.is_member_access() || field.is_called() {
        return;
    }
    let uses_warps = WARPS_IN_TREE.holds(&pass.model.context.role);
    match field.receiver().map_or(Origin::Unknown, |last| pass.model.origin_of(last)) {
        Origin::Vendors(owner) => {
            let Some(row) = pass.goal.table.member(&owner, ".", field.spelling()) else { return };
            let mut rewrite = pass.rewrite(field, Intent::Use(row));
            let is_wanted = if is_warp_size {
                uses_warps && pass.model.warp() == Warp::Cuda && !field.is_assigned()
            } else if field.reads("maxGridSize") {
                pass.goal.has_helpers && !field.expression().is_some_and(|sizes| sizes.element().is_printed())
            } else {
                !CAPABILITY_FIELDS.has(field.spelling()) || models_capability(pass, &mut rewrite)
            };
            if is_wanted {
                convert_field(pass, rewrite, row);
            }
        }
        Origin::Unknown if (is_distinctive(field) || is_warp_size && uses_warps) && !is_own_member(pass, field) => {
            let message = format!("`{}` doesn't carry over if this is {}'s struct", field.shown(), pass.goal.source());
            let is_silent = is_warp_size && pass.model.keeps_warp_width();
            let finding = pass.report(&UNKNOWN_RECEIVER, field, message);
            if is_silent {
                finding.severity = Severity::Error;
            }
        }
        Origin::Unknown | Origin::Other => {}
    }
}

fn is_distinctive(field: Token) -> bool {
    field.spelling().iter().filter(|byte| byte.is_ascii_uppercase()).count() > 1
}

fn is_own_member(pass: &Pass, field: Token) -> bool {
    pass.file.declarations_of(field.spelling()).iter().any(|declared| declared.is_member)
}

/// This holds if a field that numbers the GPU's generation is to read as NVIDIA's would.
fn models_capability(pass: &mut Pass, rewrite: &mut Rewrite) -> bool {
    let (field, goal) = (rewrite.token, pass.goal);
    if field.is_assigned() || field.expression().is_some_and(Node::is_printed) {
        return false;
    }
    let message = format!("`{}` numbers another instruction set in {}", field.shown(), goal.target);
    let warning =
        Finding { severity: Severity::Warning, ..pass.model.finding(&COMPUTE_CAPABILITY, field.alone(), message) };
    if goal.target == Vendor::Cuda || !goal.has_helpers {
        pass.add(warning);
        return false;
    }
    rewrite.if_left_out = Some(warning.into());
    if field.reads("major") {
        rewrite.report(&COMPUTE_CAPABILITY, "AMD's GPUs count as compute capability 9.0 here".into());
    }
    true
}

fn convert_field<'a>(pass: &mut Pass<'a, '_>, mut rewrite: Rewrite<'a>, row: &'a Row) {
    let field = rewrite.token;
    if let ([Adapter::Wrap { function, .. }], Some(header)) = (&row.adapt[..], row.support_header()) {
        let value = field
            .initializer()
            .filter(|value| field.is_assigned() && !value.first().reads(function) && !value.first().is_any(b"{"));
        if let Some(value) = value.filter(|_| rewrite.require(header, format_args!("`{}`", field.shown()))) {
            rewrite.beyond_headers = Some("a field of another type");
            rewrite.wrap(*value, code![Part::counterpart(function), "("], ")");
        }
        return pass.emit(rewrite);
    }
    let read = field.postfix().filter(|value| !field.is_assigned() && !value.is_address_taken());
    let to = if row.support.is_some() && read.is_none() {
        let message = format!("`{}` can only be read in {}", field.shown(), pass.goal.target);
        rewrite.report(&UNSUPPORTED_NAME, message).help(row.help.as_ref());
        None
    } else {
        counterpart(pass, &mut rewrite, row)
    };
    let Some(to) = to else {
        rewrite.intent = Intent::Edit;
        return pass.emit(rewrite);
    };
    pass.report.converted += 1;
    match read.filter(|_| row.support.is_some() && row.to.as_deref() == Some(&to)) {
        // The helper takes a pointer to the struct.
        Some(value) => {
            rewrite.beyond_headers = Some("a field that a function replaces");
            let operator = field.previous();
            let address = if operator.kind() == TokenKind::Arrow { "" } else { "&" };
            rewrite.prefix(*value, code![Part::counterpart(&to), "(", address]);
            rewrite.remove(operator);
            rewrite.replace(field, ")");
        }
        None => rewrite.rename(field, &to),
    }
    remark(pass, &mut rewrite, row);
    pass.emit(rewrite);
}
