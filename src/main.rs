fn main() -> std::process::ExitCode {
    pentalab::main()
}
