//! The memory that this process holds.

/// The bytes of RAM that this process holds. Address space does not count: CUDA and solver stacks reserve gigabytes.
#[cfg(target_os = "linux")]
pub fn resident_bytes() -> Option<usize> {
    // Mapped files, such as CUDA's libraries, are left out: the system can drop those pages at will.
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let field = status.lines().find_map(|line| line.strip_prefix("RssAnon:"));
    let field = field.or_else(|| status.lines().find_map(|line| line.strip_prefix("VmRSS:")))?;
    Some(field.split_whitespace().next()?.parse::<usize>().ok()? << 10)
}

/// The bytes of RAM that this process holds.
#[cfg(not(target_os = "linux"))]
pub fn resident_bytes() -> Option<usize> {
    memory_stats::memory_stats().map(|usage| usage.physical_mem)
}

/// Hands freed memory back to the system, which glibc does not do unasked.
pub fn release_freed_memory() {
    // SAFETY: the call takes no pointers and is thread-safe.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0)
    };
}
