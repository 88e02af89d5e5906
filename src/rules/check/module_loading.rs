use crate::base::{Concern, Lint, Severity, Vendor};
use crate::model::Use;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::table::names::{BINARY_MARKS, MODULE_LOADERS, RUN_TIME_COMPILATION};
use bstr::ByteSlice;

pub static RULE: Rule = Rule::new(Phase::Check, &[Trigger::Name(&MODULE_LOADERS, check)]).reports(&[&LOADED_CODE]);

static LOADED_CODE: Lint = Lint {
    name: "loaded-code",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "load what the target's compiler makes of the kernels' source: `hipcc --genco`, or `nvcc -fatbin`",
    explanation: "A GPU loads only its own vendor's code, so AMD's take neither PTX nor a cubin. It is an error if the file \
        names such code, and isn't reported if it compiles its kernels as it runs.",
    example: Some((
        Vendor::Hip,
        "#include <cuda.h>\nCUresult load(CUmodule *m) { return cuModuleLoad(m, \"kernels.ptx\"); }",
    )),
};

fn check(pass: &mut Pass, Use { token, .. }: Use) {
    let (file, source) = (pass.file, pass.goal.source());
    if !token.is_called() || file.live_uses().any(|used| RUN_TIME_COMPILATION.has(used.name())) {
        return;
    }
    let marks = BINARY_MARKS.of(source).spellings;
    let is_certain = file.source.strings().any(|string| marks.iter().any(|mark| string.text().contains_str(mark)));
    let message = format!("`{}` can't load code that was built for {source}", token.shown());
    pass.report(&LOADED_CODE, token, message).severity = if is_certain { Severity::Error } else { Severity::Warning };
}
