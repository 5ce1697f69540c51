//! TLSF: parsing, expansion, lints, the editor's features and the formatter.
#![no_main]

use ltlsp_syntax::Language;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ltlsp_fuzz::specification(Language::Tlsf, bytes));
