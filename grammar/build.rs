//! Compiles the generated parsers.

fn main() {
    for (name, sources) in [("tlsf", &["parser.c", "scanner.c"][..]), ("ltl", &["parser.c"])] {
        let folder = std::path::Path::new(name).join("src");
        println!("cargo::rerun-if-changed={}", folder.display());
        let files = sources.iter().map(|source| folder.join(source));
        cc::Build::new().std("c11").include(&folder).files(files).warnings(false).compile(name);
    }
}
