#![no_main]
libfuzzer_sys::fuzz_target!(|input: &[u8]| gpuport::fuzzing::ptx(input));
