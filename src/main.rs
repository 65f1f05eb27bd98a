//! The `kawaraban` command.

fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    share_one_heap();
    kawaraban::cli::main()
}

/// glibc gives each thread a heap that keeps whatever it once needed, and blocking work moves from thread to
/// thread. A fixed threshold also has large buffers, such as a password hash's, go back to the system when freed.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the allocator's settings have no safe interface")]
fn share_one_heap() {
    // SAFETY: `mallopt` takes plain integers, and no other thread exists yet.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 4 << 20);
    }
}
