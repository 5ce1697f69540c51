//! Files and folders.

use std::fs::{File, Metadata};
use std::path::PathBuf;

/// Where the user installs ONNX Runtime and CUDA's libraries for ltlsp. It may not exist, and ltlsp never creates it.
///
/// The path is absolute, because an editor starts the server in the opened folder, whose files must never run.
pub fn data_folder() -> Option<PathBuf> {
    let (variable, below_home) =
        if cfg!(windows) { ("LOCALAPPDATA", r"AppData\Local") } else { ("XDG_DATA_HOME", ".local/share") };
    let named = std::env::var_os(variable).map(PathBuf::from);
    let usual = std::env::home_dir().map(|home| home.join(below_home));
    named.into_iter().chain(usual).find(|folder| folder.is_absolute()).map(|folder| folder.join("ltlsp"))
}

/// Gives `new` the owner of the file that it is to replace. False if that fails, or if the file has other hard links.
#[cfg_attr(not(unix), expect(unused_variables, reason = "a new file inherits its folder's access rules"))]
pub fn take_place_of(old: &Metadata, new: &File) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        old.nlink() == 1 && fchown(new, Some(old.uid()), Some(old.gid())).is_ok()
    }
    #[cfg(not(unix))]
    true
}

/// Whether `metadata` describes a character device, a pipe or a socket. Writing to one replaces no stored data.
pub fn is_stream(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    let is_block_device = std::os::unix::fs::FileTypeExt::is_block_device(&metadata.file_type());
    #[cfg(not(unix))]
    let is_block_device = false;
    !metadata.is_file() && !metadata.is_dir() && !is_block_device
}

/// `text` as one word of a command that the user will paste into a shell.
pub fn quoted(text: &str) -> String {
    // Windows has no double quotes in paths, and its `cmd` knows no other kind.
    if cfg!(windows) { format!("\"{text}\"") } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
