//! Imports run one way: each module uses only those before it in `docs/architecture.md`.
#![allow(clippy::unwrap_used)]

use std::{fs, path::Path};

fn sources(path: &Path) -> Vec<(String, String)> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(fs::read_to_string(path).map(|text| (path.display().to_string(), text))),
    }
}

/// The top-level modules that follow each `crate::` in `code`.
fn imports(code: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let mut starts = vec![0];
        if rest.starts_with('{') {
            let mut depth = 0;
            for (at, symbol) in rest.char_indices() {
                depth += i32::from(symbol == '{') - i32::from(symbol == '}');
                if depth == 0 {
                    break;
                }
                starts.extend((depth == 1 && matches!(symbol, '{' | ',')).then_some(at + 1));
            }
        }
        found.extend(
            starts
                .into_iter()
                .filter_map(|at| rest[at..].trim_start().split(|symbol: char| !symbol.is_alphanumeric()).next()),
        );
    }
    found
}

#[test]
fn no_module_imports_from_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let table = manual.lines().skip_while(|line| !line.starts_with("| `")).take_while(|line| line.starts_with('|'));
    let layers: Vec<&str> = table.map(|line| line.split('`').nth(1).unwrap()).collect();
    assert_eq!(imports("use crate::{\n    a::{b, c},\n    d,\n};\ncrate::e::f()"), ["", "a", "d", "", "e"]);

    for (index, layer) in layers.iter().enumerate() {
        let files = [sources(&root.join("src").join(layer)), sources(&root.join(format!("src/{layer}.rs")))].concat();
        assert!(!files.is_empty(), "there is no module `{layer}`");
        for (path, code) in &files {
            let code = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<String>();
            let later: Vec<&str> =
                imports(&code).into_iter().filter(|import| layers[index + 1..].contains(import)).collect();
            assert!(later.is_empty(), "{path} imports {later:?}");
        }
    }
}
