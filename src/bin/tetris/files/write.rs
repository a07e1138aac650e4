//! Atomic file writes, and the background sync of appended files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

const SYNC_DELAY: Duration = Duration::from_millis(500);
/// The maximum length of a chain of symbolic links on Linux.
const MAX_SYMLINK_DEPTH: usize = 40;

/// When written data is synced to the storage device.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SyncPolicy {
    /// Before the write returns.
    Immediate,
    /// After [`SYNC_DELAY`], on a background thread.
    Deferred,
}

/// Atomically replaces or creates the file at `path`. Follows symbolic links, and keeps the
/// permissions of an existing file.
pub fn write_atomically(path: &Path, text: &str, policy: SyncPolicy) -> io::Result<()> {
    let target = resolve_symlinks(path)?;
    let directory = target.parent().unwrap_or(&target);
    // `File::create_new` applies the umask, whereas tempfile's default mode is private.
    let mut file = tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
    if let Ok(existing_metadata) = target.metadata()
        && existing_metadata.permissions() != file.as_file().metadata()?.permissions()
    {
        file.as_file().set_permissions(existing_metadata.permissions())?;
    }
    file.as_file_mut().write_all(text.as_bytes())?;
    if policy == SyncPolicy::Immediate {
        sync_file(file.as_file())?;
    }
    fs::rename(file.into_temp_path(), &target)?;
    schedule_sync(&target);
    schedule_sync(directory);
    Ok(())
}

/// Like [`write_atomically`], but fails with `AlreadyExists` if `path` exists.
///
/// The name is reserved with an empty file, because some FUSE and SMB mounts support neither
/// `RENAME_NOREPLACE` nor hard links.
pub fn create_atomically(path: &Path, text: &str, policy: SyncPolicy) -> io::Result<()> {
    File::create_new(path)?;
    write_atomically(path, text, policy).inspect_err(|_| drop(fs::remove_file(path)))
}

/// Returns `path` as an absolute path with symbolic links resolved. The target need not exist.
pub fn resolve_symlinks(path: &Path) -> io::Result<PathBuf> {
    let mut target = std::path::absolute(path)?;
    for _ in 0..MAX_SYMLINK_DEPTH {
        let directory = target.parent().unwrap_or(&target).canonicalize()?;
        match target.read_link() {
            Ok(link) => target = directory.join(link),
            Err(_) => return Ok(directory.join(target.file_name().unwrap_or_default())),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Syncs `file`. Fails only on an error that indicates data loss (storage full, quota exceeded or
/// `EIO`), because file systems without sync support return various other error codes.
fn sync_file(file: &File) -> io::Result<()> {
    const EIO: i32 = 5;
    file.sync_all().or_else(|error| {
        let is_full = matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded);
        let is_device_error = cfg!(unix) && error.raw_os_error() == Some(EIO);
        if is_full || is_device_error { Err(error) } else { Ok(()) }
    })
}

static UNSYNCED_PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
/// The first failure of a deferred sync. Locked during a sync, so that the process does not exit
/// while one is in progress.
static SYNC_ERROR: Mutex<Option<io::Error>> = Mutex::new(None);

fn lock_ignoring_poison<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Queues `path` for the background sync thread. If that thread cannot start, the file is synced
/// at exit.
pub fn schedule_sync(path: &Path) {
    static SYNC_THREAD: LazyLock<Option<Thread>> = LazyLock::new(|| {
        let handle = thread::Builder::new().spawn(|| {
            loop {
                thread::park();
                thread::sleep(SYNC_DELAY);
                drop(sync_queued_paths());
            }
        });
        Some(handle.ok()?.thread().clone())
    });
    let mut paths = lock_ignoring_poison(&UNSYNCED_PATHS);
    if !paths.iter().any(|queued| queued.as_os_str() == path) {
        paths.push(path.into());
        SYNC_THREAD.as_ref().inspect(|thread| thread.unpark());
    }
}

/// Syncs every queued path. Returns the first failure of any deferred sync in this process.
pub fn finish_syncs() -> io::Result<()> {
    sync_queued_paths().take().map_or(Ok(()), Err)
}

fn sync_queued_paths() -> MutexGuard<'static, Option<io::Error>> {
    let mut first_error = lock_ignoring_poison(&SYNC_ERROR);
    let paths = std::mem::take(&mut *lock_ignoring_poison(&UNSYNCED_PATHS));
    for path in paths.iter().filter(|path| path.is_file() || path.is_dir()) {
        // On Windows, a sync requires a writable handle, and opening a directory fails.
        if let Ok(file) = File::options().read(true).write(cfg!(windows)).open(path)
            && let Err(error) = sync_file(&file)
        {
            first_error.get_or_insert(error);
        }
    }
    first_error
}
