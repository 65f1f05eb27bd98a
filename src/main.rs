//! The `kawaraban` command.

fn main() -> std::process::ExitCode {
    kawaraban::cli::main()
}
