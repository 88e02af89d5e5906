//! clang checks kernels in its host pass too, where they meet the fallbacks for what only the device pass has.
//! A fallback function is marked as callable there. A fallback class may lack anything, so the host pass skips the
//! kernels' bodies, as nvcc's does.
//!
//! ```cuda
//! #ifdef __CUDA_ARCH__
//! __device__ int side() { return 1; }
//! #else
//! int side() { return 0; }
//! #endif
//! ```
//! ```hip
//! #ifdef __HIP_DEVICE_COMPILE__
//! __device__ int side() { return 1; }
//! #else
//! GPUPORT_STAND_IN int side() { return 0; }
//! #endif
//! ```

use crate::base::Vendor;
use crate::model::project::Fact;
use crate::model::{ARCH, ExecutionSpace, Name, Use};
use crate::rules::common::{Pass, Phase, Rule, Step, Trigger, code};
use crate::syntax::{Head, Macro, Node, Scope, Token, size_of};
use crate::table::names::Names;
use crate::table::support::{DIALECT, Helper};
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[
        Trigger::Name(&Names::new(&[ARCH]), mark),
        Trigger::Name(&Names::new(&[ARCH]), open_to_host),
        Trigger::Name(&Names::new(&["__global__", "__device__"]), hide_body),
    ],
)
.to(Vendor::Hip)
.needs(&[&FALLBACK_CLASS]);

/// A translation unit of the file has a class for the device pass, and another of that name for the host pass.
static FALLBACK_CLASS: Fact<Vec<(Name, ExecutionSpace)>> = Fact::new(
    |file, _| file.classes_of_one_pass(),
    |project, classes| {
        let for_device =
            FxHashSet::from_iter(classes.iter().copied().flatten().filter(|(_, it)| it.device).map(|(name, _)| name));
        project.graph.across_units(|file| classes[file].iter().any(|(name, it)| it.host && for_device.contains(name)))
    },
);

const MARK: Helper = DIALECT.helper("GPUPORT_STAND_IN");

fn mark<'a>(pass: &mut Pass<'a, '_>, Use { token, .. }: Use<'a>) {
    const WHAT: &str = "a fallback for the host pass, which kernels use";
    let (file, closure) = (pass.file, &pass.model.context.closure);
    let Some(gate) =
        file.gate_testing(token).filter(|gate| gate.tested().find(|ident| ident.reads(ARCH)) == Some(token))
    else {
        return;
    };
    if gate.chain().branches.len() < 2 || file.source.token(gate.chain().tokens.end).scope() == Scope::Code {
        return;
    }
    let taken = |value: Macro| gate.outcomes(&|name| if name == ARCH.as_bytes() { value } else { Macro::Unknown });
    let (on_host, on_device) = (taken(Macro::Undefined), taken(Macro::Is(pass.goal.level)));
    let heads_where = |skipped: &[Option<bool>]| {
        let branches = gate.chain().branches.iter().zip(skipped).filter(|(_, taken)| **taken == Some(false));
        let bodies = branches.map(|(&branch, _)| file.source.slice(file.conditionals.branches[branch].body.clone()));
        Vec::from_iter(bodies.flat_map(|body| body.heads()))
    };
    let key = |head: &Head<'a>| (head.owner(), head.name.spelling());
    let for_device = heads_where(&on_host);
    let replaced = FxHashSet::from_iter(
        for_device.iter().filter(|head| closure.space(**head).is_some_and(|space| space.device)).map(key),
    );
    for head in heads_where(&on_device).into_iter().filter(|head| replaced.contains(&key(head))) {
        let is_marked = head.specifiers().has_identifier(MARK.name);
        if !is_marked
            && closure.space(head).is_some_and(|space| !space.device)
            && file.is_active(head.name.at)
            && pass.require(MARK.header, token, WHAT)
        {
            let mut rewrite = pass.reshape(head.name, WHAT);
            rewrite.support = Some(MARK.header);
            rewrite.insert_before(head.specifiers().first(), code![MARK, " "]);
            pass.emit(rewrite);
        }
    }
}

/// In the device pass clang checks the host's code too, which there meets the device's counterpart of a class.
fn open_to_host<'a>(pass: &mut Pass<'a, '_>, Use { token, .. }: Use<'a>) {
    const PRAGMA: &str = "#pragma clang force_cuda_host_device";
    let (file, source) = (pass.file, &pass.file.source);
    let Some(gate) = file.gate_testing(token).filter(|_| FALLBACK_CLASS.holds(&pass.model.context.role)) else {
        return;
    };
    let body = source.slice(file.conditionals.branches[gate.chain().branches[0]].body.clone());
    let classes = file.classes_of_one_pass();
    let has_both = |name: Token| {
        let is_for =
            |device: bool| classes.iter().any(|(it, space)| **it == *name.spelling() && space.device == device);
        is_for(true) && is_for(false) && file.only_pass(name).is_some_and(|space| space.device)
    };
    let is_inside = |token: Token| body.range().contains(&token.at);
    let is_first_test = gate.tested().find(|ident| ident.reads(ARCH)) == Some(token) && token.at < body.first().at;
    // The pragma would spoil a kernel, and the overloads of a library's header.
    let is_plain = !body.has_identifier("__global__")
        && !body.has_identifier("force_cuda_host_device")
        && source.includes().all(|include| include.is_quoted() || !is_inside(include.name));
    if is_first_test && is_plain && source.classes().any(|class| is_inside(class.name) && has_both(class.name)) {
        let mut rewrite = pass.reshape(token, "a class that the host's code meets in the device pass");
        rewrite.insert_before(body.first(), format!("{PRAGMA} begin{}", source.newline()));
        rewrite.insert_before(body.following(), format!("{PRAGMA} end{}", source.newline()));
        pass.emit(rewrite);
    }
}

fn hide_body<'a>(pass: &mut Pass<'a, '_>, Use { token, .. }: Use<'a>) {
    let file = pass.file;
    let Some(function) = token.headed_function().filter(|_| FALLBACK_CLASS.holds(&pass.model.context.role)) else {
        return;
    };
    let has = |ident: &str| function.head.has_identifier(ident);
    // Any other template is instantiated only where a kernel's body calls it.
    let is_lazy = !token.reads("__global__") && (token.is_in_template() || has("template"));
    let is_needed =
        has("__host__") || has("constexpr") || has("auto") && !function.head.tokens().any(|it| it.reads("->"));
    let is_function = token.specified_function().is_some() && token.scope() != Scope::Code;
    let Some(body) = function.brace.contents().filter(|body| is_function && !is_needed && !body.is_empty()) else {
        return;
    };
    let is_hidden = file.only_pass(token).is_some()
        || body.first().starts_directive()
            && body
                .identifiers()
                .find(|ident| !ident.in_directive())
                .is_none_or(|ident| file.only_pass(ident).is_some());
    // Such a type is neither built in nor a parameter of the template.
    let is_own = |name: Token| {
        size_of(name.spelling()).is_none()
            && !["std", "gpuport", "ptx"].iter().any(|namespace| name.reads(namespace))
            && !name.spelling().starts_with(b"__")
            && !body.first().has_template_parameter(name.spelling())
    };
    let has_own_types = || {
        let trees = [token.statement_node(), file.root_at(token)];
        trees.into_iter().any(|tree| tree.is_none_or(|root| root.descendants().filter_map(Node::type_name).any(is_own)))
    };
    if !is_hidden
        && file.is_active(token.at)
        && (!is_lazy || has_own_types())
        && (token.reads("__global__") || has_own_types())
    {
        let rewrite = pass.reshape(token, "a kernel that uses a fallback for a class in the host pass");
        pass.emit(rewrite.with(Step::OnDevice(body)));
    }
}
