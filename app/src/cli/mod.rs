//! The command line. Results go to stdout, and all else to stderr.

mod apply;
mod capture;
mod check;
mod constants;
mod diff;
mod eval;
mod export;
mod flags;
mod init;
mod library;
mod list;
mod new;
mod open;
mod preset;
mod probe;
mod profile;
mod render;
mod replay;
mod test;

use std::io::Write;
use std::process::ExitCode;

use clap::error::ContextKind;
use clap::{CommandFactory, Parser, Subcommand};
use halflight_compiler::Diagnostic;
use halflight_live::{Failure, Options};
use halflight_project::Scene;

const EXAMPLES: &str = "Examples:
  halflight                                open the workbench on the built-in scene
  halflight my.wgsl                        open one shader, and reload it on each save
  halflight render cables -o cables.png --set TENT_HEIGHT_FACTOR=0
  halflight eval 'halflight::cable::tent::half_width(200.0)'

SCENE is a built-in scene's name, a folder with a scene.toml, a manifest, one shader file,
or a capture.";

/// A live-reload workbench for multi-pass shaders in WGSL, WESL and GLSL.
#[derive(Parser)]
#[command(name = "halflight", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    open: open::Arguments,
}

#[derive(Subcommand)]
enum Command {
    List(list::Arguments),
    New(new::Arguments),
    Init(init::Arguments),
    Check(check::Arguments),
    Constants(constants::Arguments),
    Render(render::Arguments),
    Eval(eval::Arguments),
    Probe(Box<probe::Arguments>),
    Profile(profile::Arguments),
    Library(library::Arguments),
    #[command(subcommand)]
    Preset(preset::Arguments),
    Apply(apply::Arguments),
    Capture(capture::Arguments),
    Replay(replay::Arguments),
    Diff(diff::Arguments),
    Test(test::Arguments),
    Export(export::Arguments),
    /// Print a shell's completions
    #[command(
        after_help = "Example:\n  halflight completions bash > ~/.local/share/bash-completion/completions/halflight"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self) -> Result<(), Failure> {
        match self {
            Command::List(arguments) => list::run(&arguments),
            Command::New(arguments) => new::run(&arguments),
            Command::Check(arguments) => check::run(&arguments),
            Command::Constants(arguments) => constants::run(&arguments),
            Command::Render(arguments) => render::run(&arguments),
            Command::Eval(arguments) => eval::run(&arguments),
            Command::Profile(arguments) => profile::run(&arguments),
            Command::Probe(arguments) => probe::run(&arguments),
            Command::Library(arguments) => library::run(&arguments),
            Command::Preset(arguments) => preset::run(&arguments),
            Command::Apply(arguments) => apply::run(&arguments),
            Command::Capture(arguments) => capture::run(&arguments),
            Command::Replay(arguments) => replay::run(&arguments),
            Command::Diff(arguments) => diff::run(&arguments),
            Command::Test(arguments) => test::run(&arguments),
            Command::Export(arguments) => export::run(&arguments),
            Command::Init(arguments) => init::run(&arguments),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "halflight", &mut script);
                print(String::from_utf8_lossy(&script).trim_end())
            }
        }
    }
}

/// Exits with 0 for success, 1 where a shader, file or value is at fault, and 2 for a wrong call.
pub fn run() -> ExitCode {
    let arguments = Arguments::try_parse().unwrap_or_else(|error| {
        // An unknown first word is taken for a scene, and clap then blames the second.
        if error.get(ContextKind::InvalidSubcommand).is_some() {
            Command::augment_subcommands(clap::Command::new("halflight")).get_matches();
        }
        error.exit()
    });
    // A window needs the main thread, and a compiler more stack than that has.
    let result = arguments.command.map_or_else(
        || open::run(&arguments.open),
        |command| {
            let thread = std::thread::Builder::new()
                .stack_size(halflight_compiler::STACK_BYTES)
                .spawn(|| command.run());
            thread
                .expect("the system can start a thread")
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        },
    );
    result.map_or_else(
        |Failure(diagnostics)| {
            report(&diagnostics);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn open_scene(argument: &str, options: &Options) -> Result<Scene, Diagnostic> {
    Scene::open(argument, &options.libraries, &crate::PRESETS)
}

fn report(diagnostics: &[Diagnostic]) {
    diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}\n"));
}

/// Writes a line of the result. A reader that has stopped listening, as `head` does, is no fault.
fn print(line: impl std::fmt::Display) -> Result<(), Failure> {
    match writeln!(std::io::stdout(), "{line}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot write the result: {error}")).into())
        }
        _ => Ok(()),
    }
}

/// Ends the program as clap does for a wrong call.
fn wrong_call(message: &str) -> ! {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).exit()
}
