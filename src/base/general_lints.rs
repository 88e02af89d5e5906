//! No rule reports these lints: they are about whole files, edits, builds and compilers.

use super::lint::{Concern, Lint};
use super::{Severity, Vendor};

pub static ALL: &[&Lint] = &[
    &ALREADY_PORTED,
    &BAD_COMMENT,
    &BUILD_STEP,
    &UNUSED_IGNORE,
    &COMPILE_ERROR,
    &DEFAULT_ARCH,
    &DROPPED_FLAG,
    &EDIT_CONFLICT,
    &EDITED_SUPPORT,
    &MISSING_SUPPORT,
    &STALE_GENERATED,
    &STALE_SUPPORT,
    &INTERNAL_ERROR,
    &LEFT_ALONE,
    &NEEDS_EDIT,
    &REGISTER_SPILL,
    &UNREADABLE_FILE,
];

pub static ALREADY_PORTED: Lint = Lint {
    name: "already-ported",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "if it is written for the other vendor, include that vendor's runtime header in it and convert again",
    explanation: "A translation unit that uses the target's API and none of the other vendor's stays as it is: its `warpSize`, \
        shuffles and launch bounds already mean what they do on the target. This file has such code and names neither \
        vendor, so only the files that include it tell whose it is. `convert` reports it, in case those were ported without it.",
    example: None,
};

pub static BUILD_STEP: Lint = Lint {
    name: "build-step",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "port this step by hand: docs/builds.md has what converts",
    explanation: "A flag, a library or a command of a build file has no counterpart.",
    example: None,
};

pub static COMPILE_ERROR: Lint = Lint {
    name: "compile-error",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "write the line in a way that both compilers take, or give it a branch for each vendor",
    explanation: "`gpuport run`, `convert --build` or `verify` ran the compiler or the linker, and no repair cured this message. \
        Each is shown once, at the first line of yours that led to it.",
    example: None,
};

pub static DEFAULT_ARCH: Lint = Lint {
    name: "default-arch",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "for another GPU, change it here, or undo and convert with --arch",
    explanation: "No `--arch` was given, so the build is for gfx942 (MI300), or for sm_80 and later. Left to itself, on a \
        machine with no GPU, hipcc would silently build for gfx906.",
    example: None,
};

pub static DROPPED_FLAG: Lint = Lint {
    name: "dropped-flag",
    severity: Severity::Note,
    concern: Concern::Target,
    help: "check that the build doesn't depend on it",
    explanation: "The target's compiler has no such flag, and builds the same program without it.",
    example: None,
};

pub static INTERNAL_ERROR: Lint = Lint {
    name: "internal-error",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "convert this file by hand, and please report the fault with the code at this line",
    explanation: "gpuport met a fault of its own in this file. It left the file as it was, and went on with the others.",
    example: None,
};

pub static LEFT_ALONE: Lint = Lint {
    name: "left-alone",
    severity: Severity::Note,
    concern: Concern::Target,
    help: "to convert them all the same, pass --all",
    explanation: "`convert --to hip` and `--to cuda` leave three kinds of code as they are: sources that already reach the \
        target through a header of the project's, a vendored library that knows the target or has no GPU code, and back ends \
        for the SDKs of other vendors. Files that you name one by one are always converted.",
    example: None,
};

pub static NEEDS_EDIT: Lint = Lint {
    name: "needs-edit",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "change this line as `gpuport convert --diff` shows, under a test of the vendor's macro if need be",
    explanation: "The code needs more than a new name, and no header can do that. `gpuport header` reports this, and so does \
        `check` in a tree that serves both vendors.",
    example: None,
};

pub static REGISTER_SPILL: Lint = Lint {
    name: "register-spill",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "for speed, give it `__launch_bounds__` with the size of its largest block. If it has that, give each thread less to hold",
    explanation: "`gpuport run` and `convert --build` ask ROCm's compiler which kernels need more registers than they get. \
        Such a kernel is slow, and its results are right. With no bound a thread has 128 registers, and with a bound of 256 \
        threads it has 512.",
    example: None,
};

pub static STALE_GENERATED: Lint = Lint {
    name: "stale-generated",
    severity: Severity::Error,
    concern: Concern::Text,
    help: "run the command that wrote it again",
    explanation: "The tree serves both vendors through a toolkit or a header that gpuport wrote. The code now uses something \
        that it lacks, or one of its files is missing or from another version of gpuport.",
    example: None,
};

pub static UNREADABLE_FILE: Lint = Lint {
    name: "unreadable-file",
    severity: Severity::Error,
    concern: Concern::Target,
    help: "save the file as UTF-8, or exclude it",
    explanation: "gpuport reads any encoding in which ASCII stands for itself, up to 256 MiB a file. A file in UTF-16 or \
        UTF-32, a binary file and a larger file stay as they are.",
    example: None,
};

pub static EDIT_CONFLICT: Lint = Lint {
    name: "edit-conflict",
    severity: Severity::Error,
    concern: Concern::Conversion,
    help: "convert this part of the line by hand, or split the statement and convert again",
    explanation: "Two changes need the same bytes. gpuport made one, left the other out whole, and converted the rest of \
        the file.",
    example: None,
};

pub static STALE_SUPPORT: Lint = Lint {
    name: "stale-support",
    severity: Severity::Warning,
    concern: Concern::Text,
    help: "convert the folder that holds `gpuport/` again",
    explanation: "An earlier version of gpuport wrote this support file, and this version has changed it. Nobody has edited \
        it, so `convert` replaces it.",
    example: None,
};

pub static MISSING_SUPPORT: Lint = Lint {
    name: "missing-support",
    severity: Severity::Error,
    concern: Concern::Text,
    help: "convert the folder that held `gpuport/` again, and commit what it restores",
    explanation: "A source, a CMake file or another support file includes a support file that isn't there.",
    example: None,
};

pub static EDITED_SUPPORT: Lint = Lint {
    name: "edited-support",
    severity: Severity::Warning,
    concern: Concern::Text,
    help: "to get this version's file, move yours away, convert again, and repeat your edit",
    explanation: "A support file differs from what gpuport wrote, so `convert` leaves it as it is. If it was edited from an \
        earlier version's text, it lacks later fixes, and may not compile beside the upgraded files. Otherwise this is a \
        note, which only `convert` gives.",
    example: None,
};

pub static BAD_COMMENT: Lint = Lint {
    name: "bad-comment",
    severity: Severity::Warning,
    concern: Concern::Text,
    help: "`gpuport explain` lists the rules",
    explanation: "A `gpuport: ignore[...]` comment names no rule, so it hides nothing. Or a marker is misspelled, \
        or a `gpuport: off` and a `gpuport: on` don't make a pair.",
    example: Some((Vendor::Hip, "int lanes = 32; // gpuport: ignore[warp-wide]")),
};

pub static UNUSED_IGNORE: Lint = Lint {
    name: "unused-ignore",
    severity: Severity::Warning,
    concern: Concern::Text,
    help: "remove the comment, or move it to the line that it is about",
    explanation: "A `gpuport: ignore` comment hides nothing in this run. If yours are for another target or other \
        options, turn this rule off in `gpuport.toml`.",
    example: Some((Vendor::Hip, "cudaStream_t queue; // gpuport: ignore[texture]")),
};
