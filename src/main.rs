fn main() -> std::process::ExitCode {
    shunt::run_command_line()
}
