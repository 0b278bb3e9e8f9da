//! Writing never harms a file that is there.

use std::{fs, io};

use markov_lab::files::disk::{self, Target};

use crate::refusal;

#[test]
fn a_write_that_fails_half_way_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("agent.ron");
    disk::write(&path, b"old").unwrap();
    let full =
        Target::open(&path).unwrap().write(|file| file.write_all(b"ne").and(Err(io::ErrorKind::StorageFull.into())));
    assert!(refusal(full).to_string().contains("agent.ron: cannot be written"));
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn an_unwritable_path_gets_its_cause_before_and_at_the_write() {
    let folder = tempfile::tempdir().unwrap();
    let locked = folder.path().join("locked.ron");
    fs::write(&locked, "old").unwrap();
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();

    let astray = folder.path().join("nowhere/agent.ron");
    for (path, words) in [(&*locked, "read-only"), (folder.path(), "is a folder"), (&astray, "folder does not exist")] {
        assert!(refusal(Target::open(path)).cause.contains(words));
        assert!(refusal(disk::write(path, b"new")).cause.contains(words));
    }
    assert_eq!(fs::read(&locked).unwrap(), b"old");
}

#[cfg(unix)]
#[test]
fn a_write_keeps_a_symbolic_link_and_the_files_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (target, link) = (folder.path().join("target"), folder.path().join("link"));
    fs::write(&target, "old").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, &link).unwrap();
    disk::write(&link, b"new").unwrap();
    assert!(link.is_symlink() && Target::open(&link).unwrap().is_same_file(&target));
    assert_eq!(fs::read(&target).unwrap(), b"new");
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn a_write_to_a_dangling_link_makes_the_file_that_it_names() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for (link, target) in [("first", "second"), ("second", "new"), ("astray", "nowhere/new"), ("loop", "loop")] {
        std::os::unix::fs::symlink(target, path(link)).unwrap();
    }
    disk::write(&path("first"), b"agent").unwrap();
    assert_eq!(fs::read(path("new")).unwrap(), b"agent");
    assert!(refusal(disk::write(&path("astray"), b"")).cause.contains("folder does not exist"));
    assert!(refusal(disk::write(&path("loop"), b"")).cause.contains("leads back to itself"));
    assert!(["first", "second", "astray", "loop"].iter().all(|link| path(link).is_symlink()));
}

#[test]
fn a_file_too_large_or_not_in_utf_8_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.ron");
    fs::write(&path, b"caf\xe9").unwrap();
    assert!(refusal(disk::read(&path, 3)).cause.contains("the limit"));
    assert!(refusal(disk::read(&path, 4)).cause.contains("save it as UTF-8"));
}
