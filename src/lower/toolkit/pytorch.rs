//! The wrappers of PyTorch's headers include these headers of the toolkit. `support/toolkit/pytorch.sh` writes the wrappers.

use crate::lower::header::under;
use crate::table::facts::TORCH_LIBRARY;
use std::collections::BTreeSet;

/// Each text comes with its file's name. `headers` are all that the toolkit has.
pub fn headers(headers: &BTreeSet<String>) -> [(&'static str, String); 3] {
    let libraries = TORCH_LIBRARY.iter().filter(|library| headers.contains(library.header));
    let libraries = libraries
        .map(|it| under(&format!("defined({})", it.counterparts_macro), &format!("#include <{}>\n", it.header)));
    [
        ("pytorch_enter.h", include_str!("../../../support/toolkit/pytorch_enter.h").into()),
        ("pytorch_leave.h", include_str!("../../../support/toolkit/pytorch_leave.h").into()),
        ("pytorch_gpus.h", FOR_GPUS.to_owned() + &String::from_iter(libraries)),
    ]
}

const FOR_GPUS: &str = "#pragma GCC system_header
#ifndef GPUPORT_PYTORCH_H
#include \"pytorch_enter.h\"
#include \"../../../pytorch.h\"
#include \"pytorch_leave.h\"
#if defined(GPUPORT_STANDS_IN) && !defined(__HIP_DEVICE_COMPILE__)
#include <pytorch_symbols.h>
#endif
#endif
#include <cuda.h>
";
