//! The `semigraph` binary.

fn main() -> std::process::ExitCode {
    semigraph::cli::main(&[], std::env::args_os()).into()
}
