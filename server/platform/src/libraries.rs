//! Where shared libraries lie.

use std::env::consts::ARCH;
use std::path::PathBuf;

/// The folders in which one of NVIDIA's Python packages may keep its libraries: on Linux, and on Windows.
pub const WHEEL_LIBRARIES: [&str; 3] = ["lib", "bin", "bin/x86_64"];

/// The folders that hold the system's libraries, the user's own first. None depends on the working folder.
pub fn library_folders() -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> =
        std::env::var_os("LD_LIBRARY_PATH").iter().flat_map(std::env::split_paths).collect();
    let multiarch = format!("/usr/lib/{ARCH}-linux-gnu");
    let standard = ["/usr/local/lib", "/usr/local/lib64", "/opt/homebrew/lib", &multiarch, "/usr/lib64", "/usr/lib"];
    folders.extend(standard.map(PathBuf::from));
    folders.retain(|folder| folder.is_absolute());
    folders
}
