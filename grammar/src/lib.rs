//! Tree-sitter grammars for TLSF and LTL.
