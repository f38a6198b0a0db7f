//! See `boardless::fuzz::package`.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| boardless::fuzz::package(data));
