/// It is here, and not in the library, so that publishing the page rebuilds only this file.
const PAGE: &str = include_str!("../boardless.html");

fn main() -> std::process::ExitCode {
    boardless::cli::main(PAGE)
}
