fn main() -> std::process::ExitCode {
    gpuport::run(std::env::args_os())
}
