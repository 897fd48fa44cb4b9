#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| teardown_lint::fuzzing::host_files(bytes));
