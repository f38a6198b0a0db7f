//! See `boardless::fuzz::drawing`.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| boardless::fuzz::drawing(data));
