//! The pocketply command line.

#[global_allocator]
static ALLOCATOR: pocketply::CountingAllocator = pocketply::CountingAllocator::new();

fn main() -> std::process::ExitCode {
    pocketply::run(std::env::args_os())
}
