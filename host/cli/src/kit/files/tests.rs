use super::*;

const CAREFUL: Force = Force { force: false };
const FORCED: Force = Force { force: true };

/// Writes as a command of its own would.
fn command(path: &Path, force: Force, bytes: &str) -> Result<(), String> {
    forget_roles();
    write(path, force, bytes.as_bytes()).map_err(|error| error.to_string())
}

#[test]
fn only_an_empty_file_the_same_bytes_or_force_allow_a_write() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights");
    fs::write(&path, "").unwrap();
    command(&path, CAREFUL, "old and long").unwrap();
    command(&path, CAREFUL, "old and long").unwrap();
    assert!(command(&path, CAREFUL, "new").unwrap_err().contains("--force"));
    assert_eq!(fs::read(&path).unwrap(), b"old and long");
    command(&path, FORCED, "new").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "a draft was left behind");
    assert!(command(&folder.path().join("missing/plot.svg"), FORCED, "").is_err());
}

#[test]
fn a_write_protected_file_is_not_even_refreshed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "same").unwrap();
    let mut permissions = file.as_file().metadata().unwrap().permissions();
    permissions.set_readonly(true);
    file.as_file().set_permissions(permissions).unwrap();
    let error = Destination::claim(file.path(), CAREFUL, |_| Ok(true)).unwrap_err();
    assert!(error.to_string().contains("write-protected"));
    command(file.path(), CAREFUL, "same").unwrap();
}

#[cfg(unix)]
#[test]
fn an_input_is_never_replaced_under_any_name_in_either_order() {
    let folder = tempfile::tempdir().unwrap();
    let [path, link] = ["mine", "link"].map(|name| folder.path().join(name));
    fs::write(&path, "mine").unwrap();
    std::os::unix::fs::symlink(&path, &link).unwrap();
    input::read_bytes(&path, 99).unwrap();
    assert!(write(&link, FORCED, b"new").unwrap_err().to_string().contains("named twice"));

    forget_roles();
    fs::remove_file(&path).unwrap();
    Destination::claim_for(&link, FORCED, b"new").unwrap();
    assert!(input::read_bytes(&path, 99).unwrap_err().to_string().contains("named twice"));
}

#[test]
fn a_file_that_appears_during_the_work_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    let mut ours = Destination::claim_for(&path, CAREFUL, b"").unwrap();
    ours.write(b"first").unwrap();
    ours.write(b"second").unwrap();
    fs::write(&path, "somebody's").unwrap();
    assert!(ours.write(b"third").unwrap_err().to_string().contains("left alone"));
    assert_eq!(fs::read(&path).unwrap(), b"somebody's");
}

#[test]
fn a_lock_excludes_a_second_run_but_no_reader() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    fs::write(&path, "games").unwrap();
    let lock = Lock::take(&path).unwrap();
    assert!(Lock::take(&path).unwrap_err().to_string().contains("in use"));
    File::open(&path).unwrap().try_lock().expect("the file itself is locked");
    drop(lock);
    drop(Lock::take(&path).unwrap());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn force_takes_no_file_from_a_running_command_and_moves_saved_games_aside() {
    let folder = tempfile::tempdir().unwrap();
    let (path, games) = (folder.path().join("run"), r#"{"format":"pocketply-run"}"#);
    fs::write(&path, games).unwrap();
    let lock = Lock::take(&path).unwrap();
    assert!(command(&path, FORCED, "a plot").unwrap_err().contains("in use"));
    drop(lock);
    command(&path, FORCED, "a plot").unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("run.old")).unwrap(), games);
}

#[test]
fn setting_aside_keeps_every_earlier_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    for games in ["first", "second"] {
        fs::write(&path, games).unwrap();
        set_aside(&path).unwrap();
    }
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!([read("run.old"), read("run.old.old")], ["first", "second"]);
}
