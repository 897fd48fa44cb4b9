fn main() -> std::process::ExitCode {
    teardown_lint::run()
}
