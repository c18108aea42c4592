#![no_main]

libfuzzer_sys::fuzz_target!(|rest: &[u8]| halflight_fuzz::model("a.md2", b"IDP2\x08\0\0\0", rest));
