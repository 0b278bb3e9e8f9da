//! The rules of `docs/architecture.md` that the compiler does not enforce: imports run one way, and panels only read.
#![allow(clippy::unwrap_used)]

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

/// A path from the crate's root, such as `["ui", "menu", "show"]`.
type ItemPath = Vec<String>;

/// The code of each module, without its comments.
struct Modules(BTreeMap<ItemPath, String>);

impl Modules {
    fn read() -> Self {
        let mut modules = Self(BTreeMap::new());
        modules.add_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        modules
    }

    fn add_folder(&mut self, folder: &Path, module: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_string_lossy().into_owned();
            let own = if name == "mod" { module.to_vec() } else { [module, &[name]].concat() };
            if path.is_dir() {
                self.add_folder(&path, &own);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let text = fs::read_to_string(&path).unwrap();
                self.0
                    .insert(own, Vec::from_iter(text.lines().filter(|line| !line.trim().starts_with("//"))).join("\n"));
            }
        }
    }

    fn of(files: &[(&str, &str)]) -> Self {
        Self(files.iter().map(|(module, code)| (segments(module), (*code).to_owned())).collect())
    }

    /// Everything that `module` names by a path from `crate` or `super`.
    fn imports(&self, module: &ItemPath) -> Vec<ItemPath> {
        let code = &self.0[module];
        let starts = code.match_indices("crate::").chain(code.match_indices("super::"));
        let starts = starts.filter(|&(at, _)| !code[..at].ends_with("::"));
        // Within a file's own tests, `super` is the file.
        let tests = code.find("#[cfg(test)]\nmod tests {").unwrap_or(code.len());
        let paths =
            starts.filter(|&(at, root)| at < tests || root == "crate::").flat_map(|(at, _)| expand(&code[at..]));
        paths.map(|path| absolute(module, &path)).collect()
    }

    /// Where `path` is defined, if it names something that a module only re-exports.
    fn source(&self, path: &ItemPath) -> ItemPath {
        let depth = (1..path.len()).take_while(|&depth| self.0.contains_key(&path[..depth])).last();
        let Some((module, name)) = depth.map(|depth| (&path[..depth], &path[depth])) else { return path.clone() };
        let mut uses = self.0[module].split("use ").skip(1).flat_map(expand);
        uses.find(|used| used.len() > 1 && used.last() == Some(name))
            .map_or(path.clone(), |used| absolute(module, &used))
    }

    /// The modules under `root` that lie on a circle of imports among siblings. A folder counts with all its files.
    fn circles(&self, root: &str) -> BTreeSet<String> {
        let mut edges = BTreeSet::new();
        for module in self.0.keys().filter(|module| module[0] == root) {
            for import in self.imports(module).iter().map(|import| self.source(import)) {
                let shared = module.iter().zip(&import).take_while(|(own, other)| own == other).count();
                if let (1.., Some(from), Some(to)) = (shared, module.get(..=shared), import.get(..=shared)) {
                    edges.insert((from.join("::"), to.join("::")));
                }
            }
        }
        // An edge on a circle has one before it and one after it.
        loop {
            let (sources, targets): (BTreeSet<String>, BTreeSet<String>) = edges.iter().cloned().unzip();
            let before = edges.len();
            edges.retain(|(from, to)| targets.contains(from) && sources.contains(to));
            if edges.len() == before {
                return edges.into_iter().map(|(from, to)| format!("{from} → {to}")).collect();
            }
        }
    }
}

fn segments(path: &str) -> ItemPath {
    path.split("::").filter(|segment| !segment.is_empty()).map(str::to_owned).collect()
}

/// The paths in the `use` tree that `code` begins with: `a::{b, c::d}` gives `a::b` and `a::c::d`.
fn expand(code: &str) -> Vec<ItemPath> {
    let code = code.trim_start();
    let end = code.find(|symbol: char| !(symbol.is_alphanumeric() || "_:".contains(symbol))).unwrap_or(code.len());
    let (prefix, rest) = (segments(&code[..end]), &code[end..]);
    if !rest.starts_with('{') {
        return Vec::from_iter(Some(prefix).filter(|path| !path.is_empty()));
    }
    let (mut paths, mut depth) = (Vec::new(), 0);
    for (at, symbol) in rest.char_indices() {
        depth += i32::from(symbol == '{') - i32::from(symbol == '}');
        match (depth, symbol) {
            (0, _) => break,
            (1, '{' | ',') => paths.extend(expand(&rest[at + 1..]).iter().map(|tail| [&prefix[..], tail].concat())),
            _ => {}
        }
    }
    paths
}

/// `path`, as written in `module`, from the crate's root.
fn absolute(module: &[String], path: &[String]) -> ItemPath {
    let mut absolute = module.to_vec();
    for segment in path {
        match segment.as_str() {
            "crate" => absolute.clear(),
            "super" => drop(absolute.pop()),
            "self" => {}
            _ => absolute.push(segment.clone()),
        }
    }
    absolute
}

#[test]
fn no_module_imports_from_a_later_one() {
    let manual = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/architecture.md")).unwrap();
    let table = manual.lines().skip_while(|line| !line.starts_with("| `")).take_while(|line| line.starts_with('|'));
    let layers: Vec<&str> = table.map(|line| line.split('`').nth(1).unwrap()).collect();
    let modules = Modules::read();
    for (index, layer) in layers.iter().enumerate() {
        assert!(modules.0.contains_key(&segments(layer)), "there is no module `{layer}`");
        for module in modules.0.keys().filter(|module| module[0] == *layer) {
            let mut later = modules.imports(module);
            later.retain(|import| import.first().is_some_and(|top| layers[index + 1..].contains(&top.as_str())));
            assert!(later.is_empty(), "{} imports {later:?}", module.join("::"));
        }
    }
}

#[test]
fn the_interface_has_no_import_circles() {
    assert_eq!(Modules::read().circles("ui"), BTreeSet::new());
}

#[test]
fn circles_are_found_through_folders_and_re_exports() {
    let modules = Modules::of(&[
        ("ui", "pub use keys::Key;"),
        ("ui::keys", "use super::{\n    map::{self, Tab},\n    widgets,\n};"),
        ("ui::map", "use super::widgets;\npub struct Tab;"),
        ("ui::map::brushes", "use super::{Tab, canvas};\nfn f(key: crate::ui::Key) {}"),
        ("ui::map::canvas", "use crate::{sim::Lab, ui::map::brushes::f};"),
        ("ui::widgets", "use crate::render;"),
    ]);
    let expected = [
        "ui::keys → ui::map",
        "ui::map → ui::keys",
        "ui::map::brushes → ui::map::canvas",
        "ui::map::canvas → ui::map::brushes",
    ];
    assert_eq!(Vec::from_iter(modules.circles("ui")), expected);
}

#[test]
fn no_panel_can_change_the_world() {
    // These draw nothing. They run the pass, read the keyboard and clipboard, and restore and save the open scenes.
    let exempt = ["autosave", "frame", "hotkeys", "platform", "window"];
    let is_checked = |path: &ItemPath| path[0] == "ui" && !path.get(1).is_some_and(|name| exempt.contains(&&**name));
    for (module, code) in Modules::read().0.iter().filter(|(module, _)| is_checked(module)) {
        let mut borrowed = code.split("mut ").skip(1).flat_map(expand);
        let has_world = borrowed.any(|path| path.last().is_some_and(|name| name == "World"));
        assert!(!has_world && !code.contains("DeferredWorld"), "{} takes `&mut World`", module.join("::"));
    }
}
