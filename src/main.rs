fn main() -> std::process::ExitCode {
    boardless::cli::main()
}
